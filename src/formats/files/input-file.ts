import { randomUUID } from 'node:crypto';
import { readSync } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatError } from '../../core/checks/index.js';

const CHUNK_BYTES = 1 << 16;
/** The most of a stream that `preview` holds in memory. */
const LONGEST_PEEK = 4 << 20;

/** A file that can be read at any position, as a pipe cannot. */
export interface SeekableFile {
  readonly size: number;
  /** Gives a range of the file, in `target` if there is one. */
  read(offset: number, length: number, target?: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>;
}

/** The bytes of a file, a pipe or any stream, read from the front and only when asked for. */
export class InputFile {
  /** How many bytes have been taken. */
  position = 0;
  /** Read from the source, and not yet taken. */
  private ahead: Uint8Array = new Uint8Array(0);

  private constructor(
    private source: AsyncIterator<Uint8Array>,
    private handle?: FileHandle,
    /** The length in bytes; not known for a pipe or a stream. */
    public size?: number,
  ) {}

  static async open(path: string): Promise<InputFile> {
    const handle = await open(path);
    try {
      const status = await handle.stat();
      // By position, as on macOS all that open /dev/stdin share one.
      if (status.isFile()) return new InputFile(chunksOf(handle, 0), handle, status.size);
      return new InputFile(chunksOf(handle, null), handle);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  static of(chunks: AsyncIterable<Uint8Array>): InputFile {
    return new InputFile(chunks[Symbol.asyncIterator]());
  }

  /** The next `length` bytes, or all that are left, without taking them. */
  async peek(length: number): Promise<Uint8Array> {
    while (this.ahead.length < length) {
      const next = await this.source.next();
      if (next.done) break;
      this.ahead = Buffer.concat([this.ahead, next.value]);
    }
    return this.ahead.subarray(0, length);
  }

  /** Takes bytes until `target` is full or there are no more, and says how many it took. */
  async fill(target: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const chunk = await this.take(target.length - filled);
      if (!chunk) break;
      target.set(chunk, filled);
      filled += chunk.length;
    }
    return filled;
  }

  /** Takes all that is left. No chunk's memory is used again. */
  async *chunks(): AsyncGenerator<Uint8Array, void> {
    for (let chunk = await this.take(Infinity); chunk; chunk = await this.take(Infinity)) yield chunk;
  }

  /** All of an input of which nothing has been taken, and without taking any. A long stream is copied to disk. */
  async *preview(): AsyncGenerator<Uint8Array, void> {
    let done = 0;
    while (this.size === undefined && done < LONGEST_PEEK) {
      if ((await this.peek(done + 1)).length === done) return;
      yield this.ahead.subarray(done);
      done = this.ahead.length;
    }
    await this.seekable();
    yield* chunksOf(this.handle!, done);
  }

  /** The whole input, for reading at any position. A stream, of which nothing may have been taken, is copied to disk. */
  async seekable(): Promise<SeekableFile> {
    if (this.handle && this.size !== undefined) return rangesOf(this.handle, this.size);
    const path = join(tmpdir(), `rxjs-metrics-${randomUUID()}`);
    const copy = await open(path, 'wx+', 0o600);
    try {
      // Without a name, the copy goes when it is closed, even by a crash.
      await rm(path);
      for await (const chunk of this.chunks()) await copy.appendFile(chunk);
      await this.handle?.close();
    } catch (error) {
      await copy.close();
      throw error;
    }
    this.handle = copy;
    this.size = this.position;
    this.source = chunksOf(copy, 0);
    this.position = 0;
    return rangesOf(copy, this.size);
  }

  async close(): Promise<void> {
    await this.source.return?.();
    await this.handle?.close();
  }

  private async take(most: number): Promise<Uint8Array | undefined> {
    while (this.ahead.length === 0) {
      const next = await this.source.next();
      if (next.done) return undefined;
      this.ahead = next.value;
    }
    const chunk = this.ahead.subarray(0, most);
    this.ahead = this.ahead.subarray(chunk.length);
    this.position += chunk.length;
    return chunk;
  }
}

/** From `position`, or where it is `null` from wherever the file stands, as a pipe must be read. */
async function* chunksOf(handle: FileHandle, position: number | null): AsyncGenerator<Uint8Array, void> {
  for (;;) {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafeSlow(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    if (position !== null) position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

function rangesOf({ fd }: FileHandle, size: number): SeekableFile {
  return {
    size,
    read(offset, length, target = new Uint8Array(length)) {
      if (readSync(fd, target, 0, length, offset) === length) return target;
      throw formatError('expected the file to stay as it was, but it was cut short while being read');
    },
  };
}

/** Opens a file or a stream for `read`, and closes it afterwards. */
export async function withInput<Result>(
  source: string | AsyncIterable<Uint8Array>,
  read: (input: InputFile) => Promise<Result>,
): Promise<Result> {
  const input = typeof source === 'string' ? await InputFile.open(source) : InputFile.of(source);
  try {
    return await read(input);
  } finally {
    await input.close();
  }
}

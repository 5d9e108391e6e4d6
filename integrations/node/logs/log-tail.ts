import type { Stats } from 'node:fs';
import { open, stat, type FileHandle } from 'node:fs/promises';
import { LogParser, RepeatFilter, type LogOptions, type RunContext } from '../../../src/logs/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import { ifPresent } from './log-files.js';

const CHUNK_BYTES = 2 ** 16;
/** How much of the start and of the end of what was read is compared with the file, to notice a rewrite. */
const WITNESS_BYTES = 4096;
/** Some file systems keep times this coarsely, so a younger file may have changed and look the same. */
const TIME_GRAIN_MS = 2000;

const isSameFile = (a: Stats, b: Stats): boolean => a.ino === b.ino && a.dev === b.dev;

/** Reads one log on from where it left off, through appends, rewrites and replacement by another file. */
export class LogTail {
  private readonly repeats = new RepeatFilter();
  private file: { handle: FileHandle; status: Stats } | undefined;
  private parser!: LogParser;
  private offset = 0;
  private first: Buffer = Buffer.alloc(0);
  private last: Buffer = Buffer.alloc(0);
  private isSettled = false;
  /** A fault in the content. It stands only if the next look finds the same bytes, as a writer may be replacing them. */
  private fault: unknown;

  constructor(
    private readonly emit: (entry: LogEntry) => void,
    private readonly options: LogOptions,
    private readonly run: RunContext,
    private readonly signal: AbortSignal,
  ) {}

  /** Emits what is new in the file that is at `path` now. */
  async poll(path: string): Promise<void> {
    const status = await ifPresent(stat(path));
    if (this.file && status && isSameFile(this.file.status, status)) {
      const known = this.file.status;
      if (this.isSettled && known.size === status.size && known.ctimeMs === status.ctimeMs) return;
      this.file.status = status;
      const isOld = Date.now() - status.ctimeMs > TIME_GRAIN_MS;
      await this.readOn();
      this.isSettled = isOld && this.fault === undefined;
      return;
    }
    // A file that was rotated away may have gained rows since the last look.
    if (this.file && this.fault === undefined) await this.readOn();
    const handle = status && (await ifPresent(open(path)));
    if (!handle) return;
    await this.close();
    this.file = { handle, status };
    this.file.status = await handle.stat();
    this.restart();
    await this.readOn();
  }

  async close(): Promise<void> {
    await this.file?.handle.close();
    this.file = undefined;
  }

  private restart(): void {
    this.repeats.rewind();
    this.parser = new LogParser((entry) => this.repeats.isNew(entry) && this.emit(entry), this.options, this.run);
    this.offset = 0;
    this.first = this.last = Buffer.alloc(0);
    this.isSettled = false;
    this.fault = undefined;
  }

  private async readOn(): Promise<void> {
    while (!this.signal.aborted) {
      const chunk = await this.readChunk();
      if (!chunk) {
        this.restart();
        continue;
      }
      if (this.fault !== undefined) throw this.fault;
      try {
        if (chunk.length === 0) return this.parser.pause();
        this.parser.push(chunk);
      } catch (error) {
        this.fault = error;
        return;
      }
    }
  }

  /** The next bytes, or `undefined` if those before them are no longer what was read. */
  private async readChunk(): Promise<Buffer | undefined> {
    // One read gives the new bytes with those just before them, so that no rewrite can come between the two.
    const bytes = await this.read(this.offset - this.last.length, this.last.length + CHUNK_BYTES);
    if (!bytes.subarray(0, this.last.length).equals(this.last)) return undefined;
    if (this.offset > this.last.length && !(await this.read(0, this.first.length)).equals(this.first)) return undefined;
    const chunk = bytes.subarray(this.last.length);
    if (this.offset < WITNESS_BYTES) this.first = Buffer.from(bytes.subarray(0, WITNESS_BYTES));
    this.last = Buffer.from(bytes.subarray(-WITNESS_BYTES));
    this.offset += chunk.length;
    return chunk;
  }

  private async read(position: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.file!.handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

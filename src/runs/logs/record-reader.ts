import { formatError, locate } from '../../core/checks/index.js';
import { ByteQueue } from '../../formats/text/index.js';

/** A disk loses at least this much at once. */
const SECTOR_BYTES = 512;

/** How a binary log marks off its records. `offset` counts from the start of the file, and `at` from that of `bytes`. */
export interface Framing {
  readonly headBytes: number;
  /** How many bytes of padding stand at an offset where a record would otherwise start. */
  paddingAt?(offset: number): number;
  /** The length of the record that starts here, with its frame, or `undefined` if this is the head of none. */
  lengthAt(bytes: Uint8Array, at: number, offset: number): number | undefined;
  isIntact(bytes: Uint8Array, at: number, end: number, offset: number): boolean;
}

/** Takes the intact records of a `RecordReader`. */
export interface RecordHandler {
  /** The record, with its frame, runs from `at` to `end`: a view of each would be slow. It is valid only during the call. */
  record(bytes: Uint8Array, at: number, end: number, offset: number): void;
  /** Called where records are missing. */
  hole?(): void;
}

/** Cuts bytes into records. It goes on after a hole, the NUL bytes that a crash leaves; other damage is an error. */
export class RecordReader {
  /** Where in the file the next record starts. */
  private offset = 0;
  private readonly waiting = new ByteQueue();
  private isInHole = false;

  constructor(
    private readonly framing: Framing,
    private readonly handler: RecordHandler,
    private readonly warn: (message: string) => void,
  ) {}

  push(chunk: Uint8Array): void {
    this.waiting.append(chunk);
    const { bytes } = this.waiting;
    let at = 0;
    try {
      for (let taken = this.readAt(bytes, at); taken > 0; taken = this.readAt(bytes, at)) {
        at += taken;
        this.offset += taken;
      }
    } catch (error) {
      throw locate(error, `byte ${this.offset}`);
    }
    this.waiting.take(at);
  }

  /** `unfinishedAt` is the offset of what the handler has begun to gather from several records. */
  end(unfinishedAt?: number): void {
    if (this.isInHole || (this.waiting.length === 0 && unfinishedAt === undefined)) return;
    this.warn(`the record at byte ${unfinishedAt ?? this.offset} is cut off, and is left out`);
  }

  /** Returns how many bytes are done with: 0 if more must come first. */
  private readAt(bytes: Uint8Array, at: number): number {
    const { framing, offset } = this;
    const left = bytes.length - at;
    const padding = framing.paddingAt?.(offset) ?? 0;
    if (padding > 0) return Math.min(padding, left);
    if (left < framing.headBytes) return 0;
    const length = framing.lengthAt(bytes, at, offset);
    if (length === undefined) return this.isInHole ? 1 : this.enterHole(bytes.subarray(at, at + framing.headBytes));
    if (left < length) return 0;
    const end = at + length;
    if (!framing.isIntact(bytes, at, end, offset)) return this.isInHole ? 1 : this.enterHole(bytes.subarray(at, end));
    this.isInHole = false;
    this.handler.record(bytes, at, end, offset);
    return length;
  }

  /** From here the next intact record is looked for, a byte at a time. */
  private enterHole(damaged: Uint8Array): number {
    if (!meetsHole(damaged)) throw formatError('a record fails its checksum; the file is damaged');
    this.isInHole = true;
    this.handler.hole?.();
    this.warn(`byte ${this.offset}: a record has NUL bytes, as a crash leaves them; they are left out`);
    return 1;
  }
}

/** Whether a hole starts in these bytes, or they are the last of one. */
function meetsHole(bytes: Uint8Array): boolean {
  if (bytes.at(-1) === 0 || bytes.subarray(0, 4).every((byte) => byte === 0)) return true;
  let run = 0;
  return bytes.some((byte) => (run = byte === 0 ? run + 1 : 0) >= SECTOR_BYTES);
}

import { ByteQueue } from '../../formats/text/index.js';
import type { HistogramLogEntry } from '../log-entry.js';
import { EntryBuilder } from './entry-builder.js';
import { LOG_FORMATS } from './formats/index.js';
import type { FormatReader } from './log-format.js';
import { RunContext, type ParserOptions } from './options.js';

/** Enough for every format to know its own files. */
const HEAD_BYTES = 16;
/** Of a hole at the start of a file, this much is shown to the formats. */
const SHOWN_NULS = 8;
const NULS = /* @__PURE__ */ new Uint8Array(2 ** 16);

/** Turns the bytes of a log into entries, as they come. The content tells the format. */
export class LogParser {
  /** Set once it is clear that the rest of the file holds nothing that was asked for. */
  isDone = false;
  private readonly head = new ByteQueue();
  /** The NUL bytes before `head`, as a crash or a truncation leaves them. They may be too many to keep. */
  private holeLength = 0;
  private reader: FormatReader | undefined;

  /** `role` is that of the file in its run's folder. */
  constructor(
    private readonly emit: (entry: HistogramLogEntry) => void,
    private readonly options: ParserOptions = {},
    private readonly run = new RunContext(),
    private readonly role = '',
  ) {}

  /** Whether what has been read is a training log, and not data or a configuration. */
  get isTrainingLog(): boolean {
    return this.reader !== undefined && (this.reader.isTrainingLog ?? true);
  }

  push(bytes: Uint8Array): void {
    if (this.reader) return this.reader.push(bytes);
    this.head.append(bytes);
    const leading = this.head.leadingNuls;
    if (leading > SHOWN_NULS) this.holeLength += this.head.take(leading - SHOWN_NULS).length;
    if (this.head.length - this.head.leadingNuls >= HEAD_BYTES) this.start();
  }

  /** No more bytes are there for now: emits all that is complete. More may be pushed later. */
  pause(): void {
    // A short start is text only if it has a line end, and none of the zeros that a binary length has.
    const { bytes } = this.head;
    const written = bytes.subarray(this.head.leadingNuls);
    const hasLength = written.some((byte, at) => byte === 0 && written[at + 1] === 0);
    if (!this.reader && written.length >= 4 && !hasLength && /[\n\r\]}]/.test(String.fromCharCode(...written))) {
      this.start();
    }
    this.reader?.pause?.();
  }

  end(): void {
    if (!this.reader) this.start();
    this.reader!.end();
  }

  private start(): void {
    const { emit, options, run, role } = this;
    const head = this.head.take(this.head.length);
    const format = LOG_FORMATS.find((candidate) => candidate.matches(head, role))!;
    this.isDone = options.onlyFacts === true && !format.holdsFacts;
    const warn = (message: string): void => options.onWarning?.(message);
    this.reader = this.isDone
      ? { push: () => {}, end: () => {} }
      : format.open({ emit, warn, builder: new EntryBuilder(options, run), options, run, role });
    for (let left = this.holeLength; left > 0; left -= NULS.length) this.reader.push(NULS.subarray(0, left));
    this.reader.push(head);
  }
}

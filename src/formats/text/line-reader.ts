import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatError } from '../../core/checks/index.js';
import { checkIsText } from '../binary/describe-content.js';
import { ByteQueue } from './byte-queue.js';

/** The longest line, in bytes of UTF-8. A row of a 224 × 224 × 3 image at full precision takes under half of it. */
export const LONGEST_LINE = 8 * 2 ** 20;

const PIECE_BYTES = 2 ** 16;
/** Enough for any byte order mark. */
const HEAD_BYTES = 4;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const BYTE_ORDER_MARK = 0xfeff;
/** Fewer NULs than this in the middle of a line are taken for a part of its text. */
const SHORTEST_HOLE = 16;

export const endsLine = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;

/** One line without its line end. Only the last of a file can lack one, and then `ended` is false. */
type LineHandler = (text: string, line: number, ended: boolean) => void;

/**
 * Cuts bytes into lines of text, whatever their line ends, and wherever the chunks are split. The text is UTF-8, unless
 * a byte order mark or else `encoding` says otherwise. A hole, the NUL bytes that a crash or a truncation leaves in
 * place of text, is left out with a warning; it is an error where there is nobody to warn.
 */
export class LineReader {
  /** Whether the current line comes after a lone carriage return, with which a terminal draws it over the last. */
  followsReturn = false;
  /** How many lines there have been. */
  line = 0;
  private readonly waiting = new ByteQueue();
  private started = false;
  private readonly utf8 = new TextDecoder('utf-8', { fatal: true });
  /** Only for another encoding, which is turned into UTF-8. */
  private decoder: TextDecoder | undefined;
  private afterCarriageReturn = false;

  constructor(
    private readonly onLine: LineHandler,
    private readonly encoding?: string,
    private readonly onWarning?: (message: string) => void,
  ) {}

  push(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      const piece = bytes.subarray(start, start + PIECE_BYTES);
      if (this.started) {
        this.add(piece);
      } else {
        this.waiting.append(piece);
        if (this.waiting.length >= HEAD_BYTES) this.start();
      }
    }
  }

  /** Whether the next byte starts a line of UTF-8, so that a caller may read some lines itself. */
  get isBetweenLines(): boolean {
    return this.started && !this.decoder && this.waiting.length === 0 && !this.afterCarriageReturn;
  }

  /** The text after the last line end, which stays waiting. */
  unfinishedLine(): string {
    return new TextDecoder().decode(this.waiting.bytes);
  }

  /** Hands on a last line that has no line end. */
  end(): void {
    if (!this.started) this.start();
    if (this.waiting.length === 0) return;
    const bytes = this.waiting.take(this.waiting.length);
    if (this.line === 0 && !bytes.some(Boolean)) throw formatError('expected text, got binary data, all NUL bytes');
    // The writer of a log may have been cut off inside a character.
    const text = this.afterHoles(this.decode(bytes, { stream: this.onWarning !== undefined }), false);
    if (text !== '') this.emit(text, false);
  }

  private start(): void {
    this.started = true;
    const head = this.waiting.take(this.waiting.length).slice();
    const decoder = new TextDecoder(getBOMEncoding(head) ?? this.encoding);
    if (decoder.encoding !== 'utf-8') this.decoder = decoder;
    if (!this.encoding) checkIsText(head, this.decoder !== undefined);
    this.add(head);
  }

  private decode(bytes: Uint8Array, options?: TextDecodeOptions): string {
    try {
      return this.utf8.decode(bytes, options);
    } catch (cause) {
      const [valid] = new TextDecoder().decode(bytes).split('\ufffd', 1);
      const continuesLineEnd = this.afterCarriageReturn && valid.startsWith('\n');
      const line = this.line + valid.split(/\r\n?|\n/).length - Number(continuesLineEnd);
      throw formatError(
        `line ${line}: expected UTF-8, got other bytes; set the option encoding (--encoding), ` +
          'such as windows-1252 for a file from Excel, or shift_jis',
        { cause },
      );
    }
  }

  private add(piece: Uint8Array): void {
    let bytes = this.decoder ? new TextEncoder().encode(this.decoder.decode(piece, { stream: true })) : piece;
    // A hole may be far longer than a line may.
    if (!bytes.some(Boolean)) bytes = bytes.subarray(0, SHORTEST_HOLE);
    let whole = bytes.length;
    while (whole > 0 && !endsLine(bytes[whole - 1])) whole--;
    if (this.waiting.length + (whole === 0 ? bytes.length : bytes.findIndex(endsLine)) > LONGEST_LINE) {
      throw formatError(`line ${this.line + 1}: expected a line of at most 8 MiB, got a longer one`);
    }
    this.waiting.append(bytes);
    if (whole > 0) this.split(this.decode(this.waiting.take(this.waiting.length - bytes.length + whole)));
  }

  private split(block: string): void {
    const continuesLineEnd = this.afterCarriageReturn && block.startsWith('\n');
    this.afterCarriageReturn = block.endsWith('\r');
    if (continuesLineEnd) this.followsReturn = false;
    const withReturns = block.replaceAll('\r\n', '\n');
    const text = withReturns.replaceAll('\r', '\n');
    // V8 would move an `includes` into the loop, and search the whole block for each line.
    const mayHaveHoles = /\0/.test(text);
    for (let start = continuesLineEnd ? 1 : 0; start < text.length;) {
      const end = text.indexOf('\n', start);
      const line = text.slice(start, end);
      this.emit(mayHaveHoles ? this.afterHoles(line, true) : line, true);
      this.followsReturn = withReturns.charCodeAt(end) === CARRIAGE_RETURN;
      start = end + 1;
    }
  }

  /** What was written after the last hole of a line. What stands before it was cut off by it. */
  private afterHoles(text: string, ended: boolean): string {
    let rest = 0;
    for (const { index, 0: run } of text.matchAll(/\0+/g)) {
      const endsFile = !ended && index + run.length === text.length;
      if (index === 0 || endsFile || run.length >= SHORTEST_HOLE) rest = index + run.length;
    }
    // A hole at the top hid the start of the text from the first check.
    if (this.line === 0 && rest > 0) checkIsText(new TextEncoder().encode(text.slice(rest)), false);
    if (rest > 0) this.warnOfHole(text.slice(0, rest).replaceAll('\0', ''));
    return text.slice(rest);
  }

  private warnOfHole(cutOff: string): void {
    const lost = cutOff === '' ? 'they are left out' : 'they are left out, with the text before them';
    if (!this.onWarning) {
      throw formatError(`line ${this.line + 1}: expected text, got NUL bytes, as a crash leaves them; remove them`);
    }
    this.onWarning(`line ${this.line + 1} has NUL bytes, as a crash leaves them; ${lost}`);
  }

  private emit(text: string, ended: boolean): void {
    // Files that were joined have a byte order mark in the middle too.
    this.onLine(text !== '' && text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text, ++this.line, ended);
  }
}

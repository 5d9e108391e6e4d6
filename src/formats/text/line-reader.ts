import { formatError } from '../../checks/index.js';
import { ByteQueue } from './byte-queue.js';
import { decodeUtf8, decodeWindows1252, detectEncoding, ENCODING_BYTES } from './encoding.js';

/** The longest line, in bytes of UTF-8. A row of a 224 × 224 × 3 image at full precision takes under half of it. */
export const LONGEST_LINE = 8 * 2 ** 20;

const PIECE_BYTES = 2 ** 16;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const BYTE_ORDER_MARK = 0xfeff;

const endsLine = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;

/** One line without its line end. Only the last of a file can lack one, and then `ended` is false. */
type LineHandler = (text: string, line: number, ended: boolean) => void;

/** Cuts bytes into lines of text, whatever their encoding and line ends, and wherever the chunks are split. */
export class LineReader {
  private readonly waiting = new ByteQueue();
  private started = false;
  private decoder: TextDecoder | undefined;
  private afterCarriageReturn = false;
  private line = 0;

  constructor(
    private readonly onLine: LineHandler,
    private readonly encoding?: string,
  ) {}

  push(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      const piece = bytes.subarray(start, start + PIECE_BYTES);
      if (this.started) {
        this.add(piece);
      } else {
        this.waiting.append(piece);
        if (this.waiting.length >= ENCODING_BYTES) this.start();
      }
    }
  }

  /** The text after the last line end, which stays waiting. */
  unfinishedLine(): string {
    return decodeLines(this.waiting.bytes);
  }

  /** Hands on a last line that has no line end. */
  end(): void {
    if (!this.started) this.start();
    if (this.waiting.length > 0) this.emit(decodeLines(this.waiting.take(this.waiting.length)), false);
  }

  private start(): void {
    this.started = true;
    const head = this.waiting.take(this.waiting.length).slice();
    const encoding = this.encoding ?? detectEncoding(head);
    if (encoding) this.decoder = new TextDecoder(encoding);
    if (this.decoder?.encoding === 'windows-1252') this.decoder = { decode: decodeWindows1252 } as TextDecoder;
    this.add(head);
  }

  private add(piece: Uint8Array): void {
    const bytes = this.decoder ? new TextEncoder().encode(this.decoder.decode(piece, { stream: true })) : piece;
    let whole = bytes.length;
    while (whole > 0 && !endsLine(bytes[whole - 1])) whole--;
    if (this.waiting.length + (whole === 0 ? bytes.length : bytes.findIndex(endsLine)) > LONGEST_LINE) {
      throw formatError(`line ${this.line + 1}: expected a line of at most 8 MiB, got a longer one`);
    }
    this.waiting.append(bytes);
    if (whole > 0) this.split(decodeLines(this.waiting.take(this.waiting.length - bytes.length + whole)));
  }

  private split(block: string): void {
    const continuesLineEnd = this.afterCarriageReturn && block.startsWith('\n');
    this.afterCarriageReturn = block.endsWith('\r');
    const text = block.includes('\r') ? block.replace(/\r\n?/g, '\n') : block;
    for (let start = continuesLineEnd ? 1 : 0; start < text.length;) {
      const end = text.indexOf('\n', start);
      this.emit(text.slice(start, end), true);
      start = end + 1;
    }
  }

  private emit(text: string, ended: boolean): void {
    // Files that were joined have a byte order mark in the middle too.
    this.onLine(text !== '' && text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text, ++this.line, ended);
  }
}

/** Each line is UTF-8 or else Windows-1252, so that the result does not depend on how much was read at once. */
function decodeLines(bytes: Uint8Array): string {
  const whole = decodeUtf8(bytes);
  if (whole !== undefined) return whole;
  let text = '';
  for (let start = 0, end = 1; end <= bytes.length; end++) {
    if (end < bytes.length && !endsLine(bytes[end - 1])) continue;
    const line = bytes.subarray(start, end);
    text += decodeUtf8(line) ?? decodeWindows1252(line);
    start = end;
  }
  return text;
}

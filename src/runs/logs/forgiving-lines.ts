import { endsLine, LineReader } from '../../formats/text/index.js';

/** As a `LineReader`, but a fault in a line, also one that the handler finds, is a warning, and reading goes on. */
export class ForgivingLines {
  private reader: LineReader;
  private line = 0;
  /** Whether the rest of a line that was too long is still to come. */
  private isSkipping = false;

  constructor(
    private readonly onLine: (text: string, line: number, ended: boolean) => void,
    private readonly encoding: string | undefined,
    private readonly warn: (message: string) => void,
  ) {
    this.reader = this.newReader();
  }

  get followsReturn(): boolean {
    return this.reader.followsReturn;
  }

  unfinishedLine(): string {
    return this.reader.unfinishedLine();
  }

  /** A line at a time, as a fault loses all that came with it. */
  push(bytes: Uint8Array): void {
    for (let rest = bytes; rest.length > 0;) {
      const piece = rest.subarray(0, rest.findIndex(endsLine) + 1 || rest.length);
      rest = rest.subarray(piece.length);
      const hasFailed = this.isSkipping || !this.attempt(() => this.reader.push(piece), this.line + 1);
      if (hasFailed && !this.isSkipping) {
        this.reader = this.newReader();
        this.line++;
      }
      this.isSkipping = hasFailed && !endsLine(piece.at(-1)!);
    }
  }

  end(): void {
    this.attempt(() => this.reader.end(), this.line + 1);
  }

  private newReader(): LineReader {
    const onLine = (text: string, _line: number, ended: boolean): void => {
      const line = ++this.line;
      this.attempt(() => this.onLine(text, line, ended), line);
    };
    return new LineReader(onLine, this.encoding, this.warn);
  }

  private attempt(read: () => void, line: number): boolean {
    try {
      read();
      return true;
    } catch (error) {
      const { name, message } = error as Error;
      if (name !== 'FormatError') throw error;
      this.warn(`line ${line} is passed over: ${message.replace(/^line \d+: /, '')}`);
      return false;
    }
  }
}

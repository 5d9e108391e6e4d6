import Papa from 'papaparse';
import { formatError } from '../../core/checks/index.js';

/** More than the values of a 224 × 224 × 3 image. */
const MOST_COLUMNS = 250_000;
const MOST_QUOTES = 2 * MOST_COLUMNS;
const LONGEST_OPEN_QUOTE = 2 ** 20;

/** A comment, a code fence, or a rule drawn under a header. */
export const isRemark = (text: string): boolean => /^\s*(#|\/\/|```|[|+: ]{0,3}[-=]{3}[-=|+:\s]*$)/.test(text);

/**
 * Cuts lines into cells. Papaparse reads every row that has a quote. A row is held as places in a string, so that
 * numbers need no copy, which is most of the speed of a table.
 */
export class RowSplitter {
  /** The line that the row starts on. */
  line = 0;
  /** How many cells the row has. */
  width = 0;
  text = '';
  /** Whether the last error was over a quote in the wrong place, and not over a limit. */
  hasStrayQuote = false;
  /** Cell `i` runs from `starts[i]` to one before `starts[i + 1]`. */
  readonly starts: number[] = [0];
  private readonly parser: Papa.Parser;
  /** Matches a quoted cell whole, so that nothing inside one is taken for padding. */
  private readonly paddedCell: RegExp;
  /** The lines of a row whose quote is not closed yet. */
  private open: string | undefined;

  constructor(readonly separator: string) {
    this.parser = new Papa.Parser({ delimiter: separator, newline: '\n' });
    const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.paddedCell =
      separator === ' ' ? /(?<![^ \t])((?:"[^"]*"?)+)|[ \t]+/g : new RegExp(`(^|${escaped}) *((?:"[^"]*"?)+)`, 'g');
  }

  get isInQuote(): boolean {
    return this.open !== undefined;
  }

  /** Takes the next line. Returns false while a quoted cell goes on in the line after it. */
  split(line: string, number: number): boolean {
    this.hasStrayQuote = false;
    if (this.open !== undefined) return this.continueQuote(line);
    this.line = number;
    // A comment's quotes need not pair up.
    if (line.includes('"') && !/^\s*(#[\s{]|\/\/)/.test(line)) return this.splitQuoted(line);
    const text = this.separator === ' ' ? line.trim().replace(/[ \t]+/g, ' ') : line;
    let width = 0;
    for (let at = text.indexOf(this.separator); at >= 0; at = text.indexOf(this.separator, at + 1)) {
      this.starts[++width] = at + 1;
      checkWidth(width + 1);
    }
    this.starts[++width] = text.length + 1;
    this.width = width;
    this.text = text;
    return true;
  }

  /** A cell of the row, trimmed. Those past its end are empty. */
  cell(column: number): string {
    return column < this.width ? this.text.slice(this.starts[column], this.starts[column + 1] - 1).trim() : '';
  }

  cells(): string[] {
    return this.starts.slice(0, this.width).map((_, column) => this.cell(column));
  }

  private continueQuote(line: string): boolean {
    const text = `${this.open}\n${line}`;
    this.open = undefined;
    if (text.length > LONGEST_OPEN_QUOTE) throw formatError('expected a closing quote within 1 MiB, got none');
    // The line alone, after an opening quote, shows whether the row ends, so the lines before are parsed only once.
    if (this.parse(`"${line}`)) return this.splitQuoted(text);
    this.open = text;
    return false;
  }

  private splitQuoted(text: string): boolean {
    const cells = this.parse(text);
    this.open = cells ? undefined : text;
    if (!cells) return false;
    checkWidth(cells.length);
    for (let column = 0; column < cells.length; column++) {
      this.starts[column + 1] = this.starts[column] + cells[column].length + 1;
    }
    this.width = cells.length;
    this.text = cells.join(this.separator);
    return true;
  }

  /** The cells of a row, or `undefined` if it ends inside a quote. */
  private parse(text: string): string[] | undefined {
    // The parser keeps an object for each stray quote, which could fill the heap.
    if (text.length > MOST_QUOTES && text.split('"', MOST_QUOTES + 2).length > MOST_QUOTES + 1) {
      throw formatError(`expected at most ${MOST_QUOTES} quotes in a row, got more`);
    }
    const { data, errors } = this.parser.parse(`${this.unpad(text)}\n`, 0, true) as Papa.ParseResult<string[]>;
    if (errors.length === 0) return data[0];
    this.hasStrayQuote = true;
    throw formatError('expected a separator after a closing quote; a quote inside a quoted cell is written twice');
  }

  /** Papaparse takes a quote for an opening one only at the very start of a cell. */
  private unpad(text: string): string {
    if (this.separator === ' ') return text.trim().replace(this.paddedCell, (_, quoted?: string) => quoted ?? ' ');
    return text.includes(' "') ? text.replace(this.paddedCell, '$1$2') : text;
  }
}

function checkWidth(width: number): void {
  if (width > MOST_COLUMNS) throw formatError(`expected at most ${MOST_COLUMNS} columns, got more`);
}

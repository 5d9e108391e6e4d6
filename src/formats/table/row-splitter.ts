import Papa from 'papaparse';
import { formatError } from '../../checks/index.js';

/** More than the values of a 224 × 224 × 3 image. */
const MOST_COLUMNS = 250_000;
const MOST_QUOTES = 2 * MOST_COLUMNS;
const LONGEST_OPEN_QUOTE = 2 ** 20;
const MOST_QUOTES_REOPENED = 100;

/** A comment, a code fence, or a rule drawn under a header. */
export const isRemark = (text: string): boolean => /^\s*(#|\/\/|```|[|+: ]{0,3}[-=]{3}[-=|+:\s]*$)/.test(text);

/** Cuts lines into cells. It holds one row at a time, as places in a string, so that numbers need no copy. */
export class RowSplitter {
  /** The line that the row starts on. */
  line = 0;
  /** How many cells the row has. */
  width = 0;
  text = '';
  /** Cell `i` runs from `starts[i]` to one before `starts[i + 1]`. */
  readonly starts: number[] = [0];
  private readonly quoted: Papa.Parser;
  private readonly paddedQuote: RegExp;
  /** The lines of a row whose quote is not closed yet. */
  private open: string | undefined;
  private reopened = 0;

  constructor(readonly separator: string) {
    this.quoted = new Papa.Parser({ delimiter: separator, newline: '\n' });
    this.paddedQuote = new RegExp(`(^|\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}) +"`, 'g');
  }

  get isInQuote(): boolean {
    return this.open !== undefined;
  }

  /** Takes the next line. Returns false while a quoted cell goes on in the line after it. */
  split(line: string, number: number): boolean {
    const text = this.separator === ' ' ? line.trim().replace(/[ \t]+/g, ' ') : line;
    if (this.open !== undefined) return this.continueQuote(text);
    this.line = number;
    this.reopened = 0;
    // A comment's quotes need not pair up.
    if (text.includes('"') && !/^\s*(#[\s{]|\/\/)/.test(text)) return this.splitQuoted(text);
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
    return Array.from({ length: this.width }, (_, column) => this.cell(column));
  }

  private continueQuote(text: string): boolean {
    const joined = `${this.open}\n${text}`;
    if (joined.length > LONGEST_OPEN_QUOTE || this.reopened > MOST_QUOTES_REOPENED) {
      this.open = undefined;
      throw formatError('expected a closing quote within 1 MiB, got none');
    }
    this.open = joined;
    // Quotes inside a cell are doubled, so only an odd number of them can end the row.
    if (text.split('"').length % 2 === 1) return false;
    this.reopened++;
    return this.splitQuoted(joined);
  }

  private splitQuoted(text: string): boolean {
    this.open = undefined;
    // The parser keeps an object for each stray quote, which could fill the heap.
    if (text.length > MOST_QUOTES && text.split('"', MOST_QUOTES + 2).length > MOST_QUOTES + 1) {
      throw formatError(`expected at most ${MOST_QUOTES} quotes in a row, got more`);
    }
    const unpadded = text.trimEnd().endsWith('"') && this.separator !== '\t' ? text.trimEnd() : text;
    const input = unpadded.includes(' "') ? unpadded.replace(this.paddedQuote, '$1"') : unpadded;
    const { data, errors } = this.quoted.parse(input, 0, false) as Papa.ParseResult<string[]>;
    if (data.length !== 1 || errors.some(({ code }) => code === 'InvalidQuotes')) {
      throw formatError('expected a separator after a closing quote; a quote inside a quoted cell is written twice');
    }
    if (errors.length > 0) {
      this.open = text;
      return false;
    }
    const [cells] = data;
    checkWidth(cells.length);
    for (let column = 0; column < cells.length; column++) {
      this.starts[column + 1] = this.starts[column] + cells[column].length + 1;
    }
    this.width = cells.length;
    this.text = cells.join(this.separator);
    return true;
  }
}

function checkWidth(width: number): void {
  if (width > MOST_COLUMNS) throw formatError(`expected at most ${MOST_COLUMNS} columns, got more`);
}

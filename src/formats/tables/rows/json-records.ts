import { describe, formatError } from '../../../core/checks/index.js';
import { LONGEST_LINE } from '../../text/index.js';

const [LINE_FEED, QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [10, 34, 92, 123, 125];

export const AS_RECORDS = "save the table as a list of records, as with orient='records' in pandas";

/**
 * Cuts JSON Lines, or a list of records, into the text of each record. It goes by braces and not by lines, as a whole
 * list is often one line.
 */
export class JsonRecords {
  /** Whether the records stand in a list. */
  hasList = false;
  /** The line that the current record starts on. */
  recordLine = 1;
  private line = 1;
  private isInList = false;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  /** Whether the rest of the line is a comment or a code fence. */
  private isInRemark = false;
  /** What earlier pieces held of the current record. */
  private before = '';

  constructor(private readonly onRecord: (text: string) => void) {}

  add(piece: string): void {
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (this.isInString) {
        if (code === LINE_FEED)
          throw formatError(`line ${this.line}: expected a closing quote, got the end of the line`);
        if (this.isEscaped) this.isEscaped = false;
        else if (code === BACKSLASH) this.isEscaped = true;
        else if (code === QUOTE) this.isInString = false;
      } else if (code === LINE_FEED) {
        this.line++;
        this.isInRemark = false;
      } else if (this.isInRemark) {
        continue;
      } else if (code === OPEN_BRACE) {
        if (this.depth++ === 0) [start, this.recordLine] = [at, this.line];
      } else if (this.depth === 0) {
        this.passGap(piece, at);
      } else if (code === QUOTE) {
        this.isInString = true;
      } else if (code === CLOSE_BRACE && --this.depth === 0) {
        this.onRecord(this.before + piece.slice(start, at + 1));
        this.before = '';
      }
    }
    if (this.depth > 0) this.before += piece.slice(start);
    if (this.before.length <= LONGEST_LINE) return;
    throw formatError(`line ${this.recordLine}: expected a record of at most 8 MiB, got a longer one; ${AS_RECORDS}`);
  }

  end(): void {
    if (this.depth > 0) throw formatError(`line ${this.recordLine}: the record that starts here is cut off`);
    if (this.isInList) throw formatError(`line ${this.line}: expected the end of the list, got the end of the file`);
  }

  private passGap(piece: string, at: number): void {
    if (piece[at] === (this.isInList ? ']' : '[')) {
      this.isInList = !this.isInList;
      this.hasList = true;
    } else if ('#/`'.includes(piece[at])) {
      this.isInRemark = true;
    } else if (!/[\s,]/.test(piece[at])) {
      const got = describe(piece.slice(at).split('\n', 1)[0]);
      throw formatError(`line ${this.line}: expected a record, as {"age": 31}, got ${got}; ${AS_RECORDS}`);
    }
  }
}

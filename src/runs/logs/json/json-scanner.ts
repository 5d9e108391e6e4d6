import { describe, formatError } from '../../../core/checks/index.js';
import { LONGEST_LINE, stringEnd } from '../../../formats/text/index.js';

/**
 * Finds the records of a JSON document that spans lines, without holding it whole: the items of a top-level array,
 * those in a top-level object's `log_history`, or else each top-level object.
 */
export class JsonScanner {
  /** Whether the records stand in a list, as those of a log do and the fields of a configuration do not. */
  hasList = false;
  private depth = 0;
  /** The depth inside the list of records, while in it. */
  private listDepth = -1;
  private lastString = '';
  /** The record being gathered, and the depth and the line that it starts at. */
  private record: { text: string; readonly depth: number; readonly line: number } | undefined;
  private topLine = 0;

  constructor(private readonly onRecord: (text: string, line: number) => void) {}

  /** Whether a bracket is open. */
  get isOpen(): boolean {
    return this.depth > 0;
  }

  /** Whether the next line is directly in a top-level object. */
  get isInTopObject(): boolean {
    return this.depth === 1 && this.listDepth < 0;
  }

  add(text: string, line: number): void {
    let recordStart = 0;
    let end = 0;
    for (let at = 0; at < text.length; at++) {
      const token = text[at];
      if (token !== '"' && token !== '{' && token !== '}' && token !== '[' && token !== ']') continue;
      const next = token === '"' ? stringEnd(text, at) : at + 1;
      if (!this.record) this.checkGap(text.slice(end, token === '"' ? next : at), line);
      end = next;
      if (token === '"') {
        if (this.depth === 1) this.lastString = text.slice(at, end);
        at = end - 1;
      } else if (token === '{' || token === '[') {
        if (this.open(token, line)) recordStart = at;
      } else if (--this.depth === this.record?.depth) {
        const { text: before, line: firstLine } = this.record;
        this.record = undefined;
        this.onRecord(before + text.slice(recordStart, end), firstLine);
      } else if (this.depth < 0) {
        throw formatError(`line ${line}: expected JSON, got a ${token} that closes nothing`);
      } else if (this.depth < this.listDepth) {
        this.listDepth = -1;
      }
    }
    if (!this.record) return this.checkGap(text.slice(end), line);
    this.record.text += `${text.slice(recordStart)}\n`;
    // Each line is a piece of its own in memory, so their number is bounded too.
    if (this.record.text.length > LONGEST_LINE || line - this.record.line > 500_000) {
      throw formatError(`line ${this.record.line}: expected a JSON object of at most 8 MiB, got a longer one`);
    }
  }

  /** Whether this text is just the brackets that are still open, in a document that is read whole. */
  isClosedBy(text: string): boolean {
    return !this.hasList && /^[\s\]}]+$/.test(text) && text.replace(/\s/g, '').length === this.depth;
  }

  end(): void {
    if (this.depth > 0) throw formatError(`line ${this.topLine}: the JSON that starts here is cut off`);
  }

  /** Returns whether a record starts with this bracket. */
  private open(bracket: string, line: number): boolean {
    const depth = this.depth++;
    if (depth === 0) this.topLine = line;
    if (
      bracket === '[' &&
      (depth === 0 || (depth === 1 && this.listDepth < 0 && this.lastString === '"log_history"'))
    ) {
      this.hasList = true;
      this.listDepth = this.depth;
      this.record = undefined;
      return false;
    }
    if (this.record || (depth !== 0 && depth !== this.listDepth)) return false;
    this.record = { text: '', depth, line };
    return true;
  }

  /** Nothing but commas may stand between records. */
  private checkGap(text: string, line: number): void {
    if ((this.depth === 0 || this.depth === this.listDepth) && /[^\s,]/.test(text)) {
      throw formatError(`line ${line}: expected a JSON object, got ${describe(text.trim())}`);
    }
  }
}

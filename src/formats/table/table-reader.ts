import { describe, formatError, locate } from '../../checks/index.js';
import { kindOf, type CellKind } from './cell-value.js';
import { repeatsNames } from './find-header.js';
import { findLayout, type Layout } from './find-layout.js';
import { NumberReader } from './number-reader.js';
import { theOption, type TableOptions } from './options.js';
import { namesPosition } from './positions.js';
import { isRemark, RowSplitter } from './row-splitter.js';
import type { SampleRow } from './sample-rows.js';

const SAMPLE_LINES = 1000;
const SAMPLE_CHARACTERS = 2 ** 18;
/** While a file is being written, an unclear decimal mark gets this many rows to become clear. */
const ROWS_OF_DOUBT = 10;
const TOTALS = /^[\s,;|]*((?:grand )?totals?|sum|average|mean):? *[,;|\t]/i;
const [SPACE, HASH, MINUS] = [32, 35, 45];

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** The current row of a table. It is valid only during the call that it is given to. */
export interface Row {
  readonly line: number;
  readonly width: number;
  /** False for a last line that has no line end. */
  readonly ended: boolean;
  /** What a cell holds. For a number, `value` is then its value. */
  read(column: number): CellKind;
  readonly value: number;
  cell(column: number): string;
}

export interface TableHandler {
  /** Called before the first row, and when a later header changes the columns. `''` is a column with no name. */
  columns(names: readonly string[], sample: readonly SampleRow[]): void;
  row(row: Row): void;
}

/** Reads a delimited table from its lines: the top is held back until it has shown the layout. */
export class TableReader implements Row {
  ended = true;
  /** The header's cells, once known. */
  header: readonly string[] | undefined;
  private sample: string[] | undefined = [];
  private sampleLine = 0;
  private sampleCharacters = 0;
  private sampleRowCount = 0;
  private splitter = new RowSplitter(',');
  private numbers = new NumberReader(',');
  private columnCount = 0;
  /** A column that has held a number: a digit there shows at a glance that a row is no header. */
  private probe = -1;
  private rowsLikeTotals = 0;
  /** The complaint about the last row, if it looks like totals. */
  private lastTotals: string | undefined;

  /** `formerHeader` names the columns of a file that goes on from another one, with no header of its own. */
  constructor(
    private readonly handler: TableHandler,
    private readonly options: TableOptions,
    private readonly formerHeader?: readonly string[],
  ) {}

  get line(): number {
    return this.splitter.line;
  }

  get width(): number {
    return this.splitter.width;
  }

  get value(): number {
    return this.numbers.value;
  }

  cell(column: number): string {
    return this.splitter.cell(column);
  }

  read(column: number): CellKind {
    const { text, starts, width } = this.splitter;
    return column < width ? this.numbers.read(text, starts[column], starts[column + 1] - 1) : 'missing';
  }

  add(text: string, line: number, ended: boolean): void {
    this.ended = ended;
    if (!this.sample) return this.readLine(text, line);
    if (line < (this.options.header || 0)) return;
    if (this.sample.length === 0) {
      if (text.trim() === '' && !this.options.header) return;
      this.sampleLine = line;
    }
    this.sample.push(text);
    this.sampleCharacters += text.length;
    if (text !== '' && !isRemark(text)) this.sampleRowCount++;
    const isEnough =
      this.sampleRowCount >= SAMPLE_LINES || (this.sampleCharacters >= SAMPLE_CHARACTERS && this.sampleRowCount > 2);
    const isAtLimit = this.sample.length >= 100 * SAMPLE_LINES || this.sampleCharacters >= 64 * SAMPLE_CHARACTERS;
    if (isEnough || isAtLimit) this.start(true);
  }

  /** No more lines are there for now: reads those that are held back, if they show the layout. */
  pause(): void {
    if (this.sample?.length) this.start(false);
  }

  end(): void {
    if (this.sample?.length) this.start(true);
    if (this.sample && this.options.header) {
      throw formatError(`expected the header on line ${this.options.header}, got a shorter file`);
    }
    // A label that other rows have too is a category.
    if (this.lastTotals && this.rowsLikeTotals === 1) throw formatError(this.lastTotals);
    if (this.splitter.isInQuote)
      throw formatError(`line ${this.line}: expected a closing quote, got the end of the file`);
  }

  private start(isFinal: boolean): void {
    const lines = this.sample!;
    const layout = findLayout(lines, this.sampleLine, this.options);
    const numbers = new NumberReader(layout.separator, this.options.decimal);
    const isClear = numbers.learn(layout.data.flatMap((row) => row.cells));
    if (!isFinal && layout.data.length < (isClear ? 1 : ROWS_OF_DOUBT)) return;
    this.sample = undefined;
    this.numbers = numbers;
    this.splitter = new RowSplitter(layout.separator);
    this.nameColumns(layout);
    const lastEnded = this.ended;
    for (let index = layout.dataLine - this.sampleLine; index < lines.length; index++) {
      this.ended = lastEnded || index < lines.length - 1;
      this.readLine(lines[index], this.sampleLine + index);
    }
  }

  private nameColumns({ names, data }: Layout): void {
    const width = data[0]?.cells.length ?? 0;
    this.header = names ?? (this.formerHeader?.length === width ? this.formerHeader : undefined);
    const hasTrailingSeparator = data.every((row) => !row.cells[width - 1]);
    const numbered = (_: unknown, column: number): string =>
      column === width - 1 && hasTrailingSeparator ? '' : String(column);
    const columns = this.header ? distinct(this.header) : Array.from({ length: width }, numbered);
    this.columnCount = columns.length;
    this.handler.columns(columns, data);
  }

  private readLine(text: string, line: number): void {
    try {
      if (this.splitter.split(text, line) && this.isData()) {
        if (this.width !== this.columnCount) this.checkWidth();
        this.noteTotals();
        this.handler.row(this);
      }
    } catch (error) {
      throw locate(error, `line ${this.line}`);
    }
  }

  private noteTotals(): void {
    const { text } = this.splitter;
    const label = isDigit(text.charCodeAt(0)) ? undefined : TOTALS.exec(text)?.[1];
    if (label) this.rowsLikeTotals++;
    this.lastTotals = label && `line ${this.line}: expected data, got a row of totals (${describe(label)}); remove it`;
  }

  /** Passes over remarks and empty rows, and takes up a repeated header. */
  private isData(): boolean {
    const { text, starts, width } = this.splitter;
    if (this.probe >= 0 && width === this.columnCount && text.charCodeAt(0) !== HASH) {
      const end = starts[this.probe + 1] - 1;
      let at = starts[this.probe];
      while (at < end && (text.charCodeAt(at) === SPACE || text.charCodeAt(at) === MINUS)) at++;
      if (at < end && isDigit(text.charCodeAt(at))) return true;
    }
    const cells = this.splitter.cells();
    const firstNumber = cells.findIndex((cell) => kindOf(cell) === 'number');
    // A row of data may start with "#1" or "#N/A".
    const hasValues = firstNumber >= 0 || (cells[0] !== '' && kindOf(cells[0]) === 'missing');
    if (isRemark(text) && !(hasValues && width === this.columnCount && /^\s*#\S/.test(text))) return false;
    if (this.header && this.repeatsHeader(cells, firstNumber >= 0)) return false;
    // A name that starts with a digit would make a repeated header pass for data.
    if (firstNumber >= 0 && !/^-*\d/.test(this.header?.[firstNumber] ?? '')) this.probe = firstNumber;
    return cells.some((cell) => cell !== '');
  }

  private repeatsHeader(cells: readonly string[], hasNumbers: boolean): boolean {
    const header = this.header!;
    const isSame = cells.length === header.length && cells.every((cell, column) => cell === header[column]);
    if (isSame) return cells.some((cell) => kindOf(cell) !== 'number');
    if (hasNumbers || !(repeatsNames(cells, header) || namesPosition(cells))) return false;
    this.header = cells;
    this.columnCount = cells.length;
    this.probe = -1;
    this.handler.columns(distinct(cells), []);
    return true;
  }

  private checkWidth(): void {
    const cells = this.splitter.cells();
    const hasExtra = cells.slice(this.columnCount).some((cell) => cell !== '');
    // Between spaces an empty cell leaves no trace, so the cells after it would move.
    const hasGap = this.width < this.columnCount && this.splitter.separator === ' ' && this.ended;
    if (!hasExtra && !hasGap) return;
    const hint = hasGap ? 'write NA for an empty cell' : `quote a cell that holds ${describe(this.splitter.separator)}`;
    throw formatError(
      `expected ${this.columnCount} cells, got ${this.width}; ${hint}, or set ${theOption('separator')} or ${theOption('header')}`,
    );
  }
}

/** A name that comes again gets ".1", ".2" and so on, as in pandas. */
function distinct(cells: readonly string[]): string[] {
  const uses = new Map<string, number>();
  const given = new Set(cells);
  return cells.map((name) => {
    let count = uses.get(name) ?? 0;
    while (count > 0 && given.has(`${name}.${count}`)) count++;
    uses.set(name, count + 1);
    return count === 0 || name === '' ? name : `${name}.${count}`;
  });
}

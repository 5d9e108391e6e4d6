import { describe, formatError, locate, within } from '../../core/checks/index.js';
import { kindOf, type CellKind, type DecimalMark } from './cell-value.js';
import { repeatsNames } from './find-header.js';
import { findLayout, findLayoutOnce, type TableLayout } from './find-layout.js';
import { NumberReader } from './number-reader.js';
import { theOption, type TableReadingOptions } from './options.js';
import { readPlainRows, type PlainTarget } from './plain-rows.js';
import { namesPosition } from './positions.js';
import { endsInHeader, hasManyShortRows, RaggedRows } from './ragged-rows.js';
import { isRemark, RowSplitter } from './row-splitter.js';
import type { SampleRow } from './sample-rows.js';
import { cannotCut } from './slice.js';

const SAMPLE_LINES = 1000;
const SAMPLE_CHARACTERS = 2 ** 18;
/** While a file is being written, an unclear decimal mark gets this many rows to become clear. */
const ROWS_OF_DOUBT = 10;
const TOTALS = /^[\s,;|]*((?:grand )?totals?|sum|average|mean):? *[,;|\t]/i;
/** One that is no part of a number, and parts cells wherever it stands. */
const PLAIN_SEPARATOR = /^[^ \d.+\-\P{ASCII}]$/u;
const [SPACE, HASH, MINUS, FIRST_LETTER] = [32, 35, 45, 65];

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** The current row of a table. It is valid only during the call that it is given to. */
export interface CurrentRow {
  readonly line: number;
  readonly width: number;
  /** False for a last line that has no line end. */
  readonly ended: boolean;
  /** What a cell holds. For a number, `value` is then its value. */
  read(column: number): CellKind;
  readonly value: number;
  /** Whether that number's spelling has no more to tell, as that of `true` or `007` has. */
  readonly isPlain: boolean;
  cell(column: number): string;
}

export interface TableHandler {
  /** Set for data, where a row with the wrong number of cells is an error. In a log it may be damage, with a warning. */
  readonly needsWholeRows?: boolean;
  /** Called before the first row, and when a later header changes the columns. `''` is a column with no name. */
  columns(names: readonly string[], sample: readonly SampleRow[]): void;
  row(row: CurrentRow): void;
  /** For a handler that needs whole rows, and of a plain row only its numbers. */
  readonly plainTarget?: PlainTarget;
}

/** Reads a delimited table from its lines: the top is held back until it has shown the layout. */
export class TableReader implements CurrentRow {
  ended = true;
  /** The header's cells, once known. */
  header: readonly string[] | undefined;
  /** The first line below the header, once known. */
  dataLine: number | undefined;
  /** For a slice, whose reader takes only the layout from the top of the file: the lines before this are passed over. */
  sliceLine: number | undefined;
  private sample: string[] | undefined = [];
  private sampleLine = 0;
  private sampleCharacters = 0;
  private sampleRowCount = 0;
  private splitter = new RowSplitter(',');
  private numbers = new NumberReader(',');
  private columnCount = 0;
  /** Those of the header, in lower case. */
  private names = new Set<string>();
  /** In one column of text, the header's word again is a value. */
  private isListOfText = false;
  /** The cells of a whole row: a header may end in a separator where the rows do not. */
  private wholeWidth = 0;
  private allowsShortRows = false;
  private readonly ragged = new RaggedRows((message) => this.options.onWarning?.(message));
  /** A column that has held a number: a digit there shows at a glance that a row is no header. */
  private probe = -1;
  private rowsLikeTotals = 0;
  /** The complaint about the last row, if it looks like totals. */
  private lastTotals: string | undefined;

  /** `formerHeader` names the columns of a file that goes on from another one, with no header of its own. */
  constructor(
    private readonly handler: TableHandler,
    private readonly options: TableReadingOptions,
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

  get isPlain(): boolean {
    return this.numbers.isPlain;
  }

  get decimal(): DecimalMark | undefined {
    return this.numbers.mark;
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

  /** Reads the plain rows that stand at `start`, where `line` begins, and tells how many and where they end. */
  addPlainRows(bytes: Uint8Array, start: number, line: number): { rows: number; end: number } {
    const { splitter, numbers } = this;
    const { separator } = splitter;
    const target = this.handler.plainTarget;
    const isBetweenRows = !this.sample && !splitter.isInQuote && line >= (this.sliceLine ?? 0);
    const isClear =
      PLAIN_SEPARATOR.test(separator) && separator !== numbers.mark && !/^[-\d]/.test(this.header?.[0] ?? '');
    if (!target || !isBetweenRows || !isClear) return { rows: 0, end: start };
    const before = target.rows;
    const end = readPlainRows(bytes, start, { separator, numbers }, target);
    if (end > start) this.lastTotals = undefined;
    return { rows: target.rows - before, end };
  }

  /** No more lines are there for now: reads those that are held back, if they show the layout. */
  pause(): void {
    if (this.sample?.length) this.start(false);
    this.ragged.pause();
  }

  end(): void {
    if (this.sample?.length) this.start(true);
    if (this.sample && this.options.header) {
      throw formatError(`expected the header on line ${this.options.header}, got a shorter file`);
    }
    this.ragged.end();
    // A label that other rows have too is a category.
    if (this.lastTotals && this.rowsLikeTotals === 1) throw formatError(this.lastTotals);
    if (this.splitter.isInQuote)
      throw formatError(`line ${this.line}: expected a closing quote, got the end of the file`);
  }

  private start(isFinal: boolean): void {
    const lines = this.sample!;
    const layout = (this.sliceLine === undefined ? findLayout : findLayoutOnce)(lines, this.sampleLine, this.options);
    const numbers = new NumberReader(layout.separator, this.options.decimal);
    // Every row is looked at, as a later one may show the mark that an earlier one depends on.
    const areRowsClear = layout.data.map((row) => numbers.learn(row.cells));
    const isClear = numbers.mark !== undefined || areRowsClear.every(Boolean);
    if (!isFinal && layout.data.length < (isClear ? 1 : ROWS_OF_DOUBT)) return;
    this.sample = undefined;
    this.numbers = numbers;
    this.dataLine = layout.dataLine;
    this.splitter = new RowSplitter(layout.separator);
    this.nameColumns(layout);
    const lastEnded = this.ended;
    for (let index = layout.dataLine - this.sampleLine; index < lines.length; index++) {
      this.ended = lastEnded || index < lines.length - 1;
      this.readLine(lines[index], this.sampleLine + index);
    }
  }

  private nameColumns({ names, data }: TableLayout): void {
    const width = data[0]?.cells.length ?? 0;
    this.header = names ?? (this.formerHeader?.length === width ? this.formerHeader : undefined);
    const hasTrailingSeparator = data.every((row) => !row.cells[width - 1]);
    const numbered = (_: unknown, column: number): string =>
      column === width - 1 && hasTrailingSeparator ? '' : String(column);
    const columns = this.header ? distinct(this.header) : Array.from({ length: width }, numbered);
    this.setColumns(columns, data);
  }

  private setColumns(names: readonly string[], sample: readonly SampleRow[]): void {
    this.columnCount = names.length;
    this.isListOfText = names.length === 1 && sample.some((row) => row.numbers === 0);
    this.names = new Set(this.header?.map((name) => name.toLowerCase()));
    this.wholeWidth = names.at(-1) === '' ? names.length - 1 : names.length;
    this.allowsShortRows = hasManyShortRows(sample, this.wholeWidth);
    this.handler.columns(names, sample);
  }

  private readLine(text: string, line: number): void {
    if (line < (this.sliceLine ?? 0)) return;
    try {
      if (!this.splitter.split(text, line)) return;
    } catch (error) {
      const fault = locate(error, `line ${this.line}`);
      // A row that is cut off inside its quotes leaves the next row's quotes unpaired.
      const mayBeCutOff = this.splitter.hasStrayQuote && this.line === line && this.ragged.followsWholeRow;
      if (this.handler.needsWholeRows || !mayBeCutOff) throw fault;
      return this.leaveOutIfAlone('has quotes that do not pair up', fault);
    }
    if (!this.isData()) return;
    if (this.width === this.columnCount) this.ragged.addWhole();
    else if (!this.admitsRaggedRow()) return;
    this.handOn();
  }

  private handOn(): void {
    try {
      this.noteTotals();
      this.handler.row(this);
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
      if (at < end && isDigit(text.charCodeAt(at)) && text.charCodeAt(end - 1) < FIRST_LETTER) return true;
    }
    if (this.options.hasTextRows && width === this.columnCount && this.isRowOfText()) return true;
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

  /** Whether a whole row is data, though it may have no number: it is no remark, nor empty, nor the header again. */
  private isRowOfText(): boolean {
    const { text, width } = this.splitter;
    // "#ff0000" and "//host/path" are values.
    if (isRemark(text)) return /^\s*(#|\/\/)[^\s#]/.test(text) && !this.names.has(this.cell(0).slice(1).toLowerCase());
    if (this.isListOfText) return this.cell(0) !== '';
    for (let column = 0; column < width; column++) {
      const cell = this.cell(column);
      if (cell !== '' && !this.names.has(cell.toLowerCase())) return true;
    }
    return false;
  }

  private repeatsHeader(cells: readonly string[], hasNumbers: boolean): boolean {
    const header = this.header!;
    const isSame = cells.length === header.length && cells.every((cell, column) => cell === header[column]);
    if (isSame) return cells.some((cell) => kindOf(cell) !== 'number');
    // A row such as "cat," under "cat,dog" is data.
    if (this.options.hasTextRows && new Set(cells.filter(Boolean)).size < header.filter(Boolean).length) return false;
    if (hasNumbers || !(repeatsNames(cells, header) || namesPosition(cells))) return false;
    if (!this.handler.needsWholeRows && endsInHeader(cells, header)) {
      this.options.onWarning?.(`line ${this.line} is a cut-off row joined to the header, and is left out`);
      return true;
    }
    if (this.sliceLine !== undefined) throw cannotCut('a second header');
    this.ragged.addOther();
    this.header = cells;
    this.probe = -1;
    within(`line ${this.line}`, () => this.setColumns(distinct(cells), []));
    return true;
  }

  /** Whether a row with more or fewer cells than there are columns is to be read now. */
  private admitsRaggedRow(): boolean {
    const cells = this.splitter.cells();
    if (cells.slice(this.columnCount).some((cell) => cell !== '')) {
      this.judgeLongRow(cells);
      return false;
    }
    if (this.width >= this.wholeWidth) {
      this.ragged.addWhole();
      return true;
    }
    // Between spaces an empty cell leaves no trace, so the cells after it would move.
    if (this.splitter.separator === ' ' && this.ended) {
      this.judgeGap(cells);
      return false;
    }
    const isNote = cells.every((cell) => kindOf(cell) !== 'number');
    if (this.handler.needsWholeRows || this.allowsShortRows || isNote || !this.ended || !this.ragged.followsWholeRow) {
      this.ragged.addOther();
      return true;
    }
    const warning = `line ${this.line} has only ${this.width} of ${this.wholeWidth} cells, unlike the rows around it`;
    // A lone number may be the end of a row, and so belong to any column.
    if (this.width === 1) this.ragged.addOther({ warning: `${warning}, and is left out`, otherwise: this.putOff() });
    else this.ragged.addOther({ warning });
    return this.width > 1;
  }

  private judgeLongRow(cells: readonly string[]): void {
    const { separator } = this.splitter;
    const fault = this.widthError(`quote a cell that holds ${describe(separator)}`);
    if (this.handler.needsWholeRows || this.width >= 2 * this.columnCount) throw fault;
    const mayHaveDecimalComma = separator === ',' && /\d,\d/.test(cells.join()) && !/\d\.\d/.test(cells.join());
    this.leaveOutIfAlone(`has ${this.width} cells for ${this.columnCount} columns`, fault, mayHaveDecimalComma);
  }

  private judgeGap(cells: readonly string[]): void {
    const fault = this.widthError('write NA for an empty cell');
    if (this.handler.needsWholeRows) throw fault;
    if (this.width > 1 || kindOf(cells[0]) !== 'number') {
      return this.leaveOutIfAlone(`has only ${this.width} of ${this.wholeWidth} cells`, fault);
    }
    this.options.onWarning?.(`line ${this.line} has only 1 of ${this.wholeWidth} cells, and is left out`);
  }

  /** One such row is taken for damage. Two in a row are the way of the table, and so a `fault`. */
  private leaveOutIfAlone(flaw: string, fault: unknown, mayHaveDecimalComma = false): void {
    this.ragged.addOther({
      warning: `line ${this.line} ${flaw}, as where a writer was cut off, and is left out`,
      otherwise: () => {
        throw fault;
      },
      mayBeLast: !mayHaveDecimalComma,
      isUrgent: mayHaveDecimalComma && !this.numbers.mark,
    });
  }

  private widthError(hint: string): Error {
    return formatError(
      `line ${this.line}: expected ${this.columnCount} cells, got ${this.width}; ${hint}, ` +
        `or set ${theOption('separator')} or ${theOption('header')}`,
    );
  }

  /** Gives a function that hands on the current row, which has one cell, once a later row has been split. */
  private putOff(): () => void {
    const lone = new RowSplitter(this.splitter.separator);
    lone.split(this.cell(0), this.line);
    return () => {
      const { splitter, ended } = this;
      this.splitter = lone;
      this.ended = true;
      this.handOn();
      this.splitter = splitter;
      this.ended = ended;
    };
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

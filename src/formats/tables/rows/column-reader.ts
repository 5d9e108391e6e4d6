import { describe, formatError } from '../../../core/checks/index.js';
import type { ColumnType, TableCell } from '../../../statistics/index.js';
import { cellValue, isMissing } from '../cell-value.js';
import { cannotCut } from '../slice.js';
import type { CurrentRow } from '../table-reader.js';
import { Census, type Content, type Tally } from './census.js';
import { dateValue, type DateOrder } from './date-value.js';

export type Cell = TableCell | readonly TableCell[];

export type TextCells = Pick<CurrentRow, 'cell' | 'read' | 'value' | 'isPlain'>;

/** What the columns of a table share. */
export interface ColumnContext {
  readonly dates: DateOrder | undefined;
  /** How many texts they remember the meaning of. */
  remembered: number;
  /** The file and the row that are being read. */
  place(): string;
  /** What a user can do about a column that holds two types. */
  remedy(name: string): string;
}

/** What some rows have shown of a column, as plain data. */
export interface ColumnFindings extends Pick<
  ColumnReader,
  'declared' | 'content' | 'length' | 'isMisread' | 'hasOtherCategories'
> {
  /** There is none where the type was known from the start. */
  readonly tally: Tally | undefined;
  readonly dateOrder: DateOrder | undefined;
  readonly unclearDate: string | undefined;
  readonly hasWords: boolean;
}

const differ = (a: unknown, b: unknown): boolean => Boolean(a && b) && a !== b;

/** Spelled just so, they are no value among text either, where `none` and `Na` may be categories. */
const NO_VALUE = new Set(['', ...'NA N/A n/a #N/A <NA> null NULL None NaN nan NaT ? - – —'.split(' ')]);
export const isNoValue = (text: string): boolean => text.length <= 4 && NO_VALUE.has(text);

/** A letter rules a number out, but for these. */
const MAY_BE_TYPED = /^[+-]?(?:true|false|n\/?a|nan|null|none|undefined|inf|infinity)$|^[#<]|\)$/i;
const LETTER = /[a-df-z]/i;
const LONG_INTEGER = /^-?\d{16,40}$/;
const SHORTEST_DATE = '1/2/24'.length;

const MOST_REMEMBERED = { inColumn: 2 ** 12, inTable: 2 ** 16, characters: 64 };

/** What some text stands for. A `'word'`, such as `none` or `inf`, has that value only among numbers. */
interface Reading {
  readonly content: Content | 'word' | undefined;
  readonly value: TableCell;
  readonly text: string;
}

const NOTHING: Reading = { content: undefined, value: null, text: '' };

const asText = (text: string): Reading => ({ content: 'text', value: text, text });

/** Digits with a leading zero, as a zip code has, are no number. */
export const isCode = (text: string): boolean => /^0\d+$/.test(text);

const NOUNS = { number: 'a number', date: 'a date', boolean: 'true or false', list: 'a list', text: 'text' };

/** Text that looks the same is the same, however its accents and spaces are stored. */
const plainText = (text: string): string => (/[^ -~]/.test(text) ? text.normalize().replaceAll('\u00a0', ' ') : text);

const isNumberOrNull = (item: unknown): boolean =>
  item === null || typeof item === 'number' || typeof item === 'bigint';

const toNumber = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? Number(item) : item));

/**
 * Gives the cells of one column their type. Until `settle` has seen them all, it goes by the first value, and notes
 * where that may have been wrong.
 */
export class ColumnReader {
  /** Of the block that is being made. It has holes where a row lacks the column. */
  cells: Cell[] = [];
  content: Content | undefined;
  /** Of a column of lists. */
  length = 0;
  /** Whether a cell that was given out is not what the settled column gives. */
  isMisread = false;
  /** Whether its categories are not all text, as JSON's `1` beside `"1"` are. */
  hasOtherCategories = false;
  private census: Census | undefined;
  /** Of cells, and of the strings of JSON and Parquet. */
  private readonly readings = new Map<string, Reading>();
  private readonly stringReadings = new Map<string, Reading>();
  private dateOrder: DateOrder | undefined;
  private unclearDate: string | undefined;
  /** Whether a word such as `none` or `inf` was read as it is among numbers. */
  private hasWords = false;

  constructor(
    readonly name: string,
    readonly declared: ColumnType | undefined,
    private readonly context: ColumnContext,
  ) {
    this.dateOrder = context.dates;
    if (declared) this.content = declared === 'number' || declared === 'date' ? declared : 'text';
    else this.census = new Census(() => context.place());
  }

  /** A cell of delimited text. */
  readCell(row: TextCells, place: number): Cell {
    if (this.content === 'number' && row.read(place) === 'number' && row.isPlain) {
      this.census?.add('number', row.value);
      return row.value;
    }
    const written = row.cell(place);
    return this.takeReading(this.readings.get(written) ?? this.remember(written, this.readText(row, place)));
  }

  /** A value of JSON or Parquet, whose text is no number unless the column is declared to hold numbers. */
  readValue(value: unknown): Cell {
    if (value === null || value === undefined || value === '' || Number.isNaN(value)) return null;
    if (typeof value === 'number') return this.take('number', value, value);
    if (typeof value === 'string') {
      return this.takeReading(
        this.stringReadings.get(value) ?? this.remember(value, this.readString(value), this.stringReadings),
      );
    }
    if (typeof value === 'bigint') return this.take('number', toNumber(value), toNumber(value));
    if (typeof value === 'boolean') return this.declared === 'number' ? +value : this.take('boolean', value, value);
    if (value instanceof Date && Number.isNaN(value.getTime())) return null;
    if (value instanceof Date) return this.take('date', value, this.content === 'date' ? value : value.toISOString());
    const list = Array.from(value as ArrayLike<TableCell>);
    const isNumbers = list.length > 0 && !(value instanceof Uint8Array) && list.every(isNumberOrNull);
    if (isNumbers && list.length === (this.length ||= list.length) && this.content !== 'text') {
      const items = list.map((item) => (typeof item === 'bigint' ? toNumber(item) : item));
      return this.take('list', items, 'a list');
    }
    return this.take('text', toJson(list), toJson(list));
  }

  findings(): ColumnFindings {
    const { declared, content, length, isMisread, hasOtherCategories, dateOrder, unclearDate, hasWords } = this;
    const tally = this.census?.tally();
    return { declared, content, length, isMisread, hasOtherCategories, tally, dateOrder, unclearDate, hasWords };
  }

  /** Takes in what another reader has found in the rows that follow. */
  absorb(later: ColumnFindings): void {
    if (later.declared !== this.declared || differ(later.dateOrder, this.dateOrder)) {
      throw cannotCut(`two readings of the column ${describe(this.name)}`);
    }
    this.isMisread ||= later.isMisread || differ(later.content, this.content);
    this.content ??= later.content;
    this.hasOtherCategories ||= later.hasOtherCategories;
    this.hasWords ||= later.hasWords;
    this.dateOrder ??= later.dateOrder;
    this.unclearDate ??= later.unclearDate;
    if (later.tally) this.census?.absorb(later.tally);
    // One of them has met codes, or they have met lists of two lengths.
    if (!this.declared && (!this.census || !later.tally || differ(later.length, this.length))) {
      this.isMisread ||= this.content !== 'text' || this.hasWords;
      [this.content, this.census] = ['text', undefined];
    }
    this.length ||= later.length;
  }

  /** Fixes the type, once every cell has been read. */
  settle(): void {
    this.forget();
    if (!this.census) return this.checkDates();
    const verdict = this.census.verdict() ?? (this.hasWords ? 'text' : undefined);
    if (typeof verdict === 'object') {
      throw formatError(`${verdict.odd.place}: ${this.complaint(verdict.expected, verdict.odd.shown)}`);
    }
    this.isMisread ||= verdict !== this.content || (verdict === 'text' && this.hasWords);
    this.content = verdict;
    this.census = undefined;
    this.checkDates();
  }

  /** For a column that is known to be text, before any of it has been read. */
  settleAsText(): void {
    if (this.census && !this.content && !this.hasWords) [this.content, this.census] = ['text', undefined];
  }

  private readText(row: TextCells, place: number): Reading {
    const text = plainText(row.cell(place));
    if (this.content === 'text' && this.declared ? text === '' : isNoValue(text)) return NOTHING;
    if (this.content === 'text' && !this.census) return asText(text);
    const date = this.dateOf(text);
    if (date) return { content: 'date', value: date, text };
    if (LETTER.test(text) && !MAY_BE_TYPED.test(text)) return asText(text);
    if (/^(true|false)$/i.test(text) && !this.declared) return { content: 'boolean', value: text.length === 4, text };
    if (isCode(text) && this.census) {
      this.census.hasCodes = true;
      return asText(text);
    }
    if (isMissing(text)) return { content: 'word', value: null, text };
    if (row.read(place) === 'text') return asText(text);
    const { value } = row;
    if (!Number.isFinite(value)) return { content: 'word', value: Number.isNaN(value) ? null : value, text };
    return { content: 'number', value: LONG_INTEGER.test(text) ? toNumber(BigInt(text)) : value, text };
  }

  private readString(written: string): Reading {
    const text = plainText(written);
    if (this.declared === 'number') {
      const value = isMissing(text.trim()) ? null : cellValue(text.trim(), '.');
      if (value !== undefined) return { content: 'number', value, text };
    }
    if (this.content === 'text' && !this.census) return asText(text);
    if (isMissing(text)) return { content: 'word', value: null, text };
    // Python's bare Infinity arrives as this text.
    if (text === 'Infinity' || text === '-Infinity') return { content: 'word', value: Number(text), text };
    const date = this.dateOf(text);
    return date ? { content: 'date', value: date, text } : asText(text);
  }

  /** Categories and days repeat, and to look one up takes a fraction of the time that reading it does. */
  private remember(written: string, reading: Reading, known = this.readings): Reading {
    const { inColumn, inTable, characters } = MOST_REMEMBERED;
    if (known.size === inColumn || this.context.remembered === inTable || written.length > characters) return reading;
    this.context.remembered++;
    // A slice would keep all of the text that it was cut from alive.
    const [key, copy] = structuredClone([written, reading] as const);
    known.set(key, copy);
    return copy;
  }

  private forget(): void {
    this.context.remembered -= this.readings.size + this.stringReadings.size;
    this.readings.clear();
    this.stringReadings.clear();
  }

  private takeReading({ content, value, text }: Reading): Cell {
    if (content === 'word') return this.takeWord(value, text);
    return content === undefined ? null : this.take(content, value, text);
  }

  private dateOf(text: string): Date | undefined {
    if (text.length < SHORTEST_DATE) return undefined;
    const time = dateValue(text, this.dateOrder ?? 'month-first');
    const startsWithYear = text[4] === '-' && text[1] !== '-';
    const other = this.dateOrder || startsWithYear ? time : dateValue(text, 'day-first');
    if (Object.is(time, other)) return Number.isNaN(time) ? undefined : new Date(time);
    if (Number.isNaN(time + other)) this.dateOrder = Number.isNaN(time) ? 'day-first' : 'month-first';
    else this.unclearDate ??= `${this.context.place()}: ${describe(text)}`;
    return new Date(Number.isNaN(time) ? other : time);
  }

  private checkDates(): void {
    if (this.content !== 'date' || this.unclearDate === undefined) return;
    this.isMisread ||= this.dateOrder === 'day-first';
    if (this.dateOrder) return;
    throw formatError(
      `${this.unclearDate} in column ${describe(this.name)} may start with the day or the month; ` +
        'set the option dates (--dates) to day-first or month-first',
    );
  }

  /** `written` is the cell as a column of text holds it. */
  private take(content: Content, value: Cell, written: TableCell): Cell {
    this.census?.add(content, written);
    if (content === (this.content ??= content)) return value;
    if (this.content !== 'text' && !this.census) throw formatError(this.complaint(this.content, describe(written)));
    this.hasOtherCategories ||= typeof written === 'number' || typeof written === 'bigint';
    this.isMisread ||= this.content !== 'text' || (this.hasOtherCategories && !this.declared);
    return written;
  }

  private takeWord(value: TableCell, text: string): Cell {
    if (this.content === 'text') return text;
    this.hasWords = true;
    if (value === null || this.content === 'number') return value;
    this.isMisread = true;
    return null;
  }

  private complaint(expected: Content, got: string): string {
    const remedy = this.context.remedy(this.name);
    return `expected ${NOUNS[expected]} in column ${describe(this.name)}, got ${got}; correct it, or ${remedy}`;
  }
}

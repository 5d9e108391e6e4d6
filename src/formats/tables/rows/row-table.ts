import { describe, formatError, isObject, listNames, within } from '../../../core/checks/index.js';
import type { ColumnType, TableCell } from '../../../statistics/index.js';
import { findColumns, foldName } from '../find-columns.js';
import { ColumnReader, type Cell, type ColumnContext, type ColumnFindings } from './column-reader.js';
import type { RowOptions } from './options.js';

/** Some rows of a table, by column. */
export interface RowBlock {
  readonly rows: number;
  /** A cell that is missing is `null`, or `undefined` where a record lacks the key. */
  readonly columns: ReadonlyMap<string, readonly TableCell[]>;
  /** The file and the line or row, for a message. */
  placeOf(row: number): string;
}

/** A column as it is given out. A list of numbers gives one for each `item`. */
export interface TableColumn {
  readonly name: string;
  readonly reader: ColumnReader;
  readonly item?: number;
}

export interface RowTableOptions extends RowOptions {
  /** The rows of a block. By default they follow the size of the rows. */
  readonly batchSize?: number;
  /** The flag that named each of `columns`, where that is not `--columns`. */
  readonly flags?: ReadonlyMap<string, string>;
  /** Whether `columns` and `types` may name columns that the table lacks. */
  readonly mayLackColumns?: boolean;
  /** Columns whose digits are known to be text. */
  readonly textColumns?: readonly string[];
  readonly remedy?: ColumnContext['remedy'];
}

/** What some rows have shown of a table, as plain data. */
export interface TableFindings {
  /** A column that is not wanted has none. */
  readonly columns: ReadonlyMap<string, ColumnFindings | undefined>;
  readonly parents: readonly string[];
  readonly givenOut: readonly string[];
  readonly keys: ReadonlyMap<string, string>;
  readonly header: readonly string[] | undefined;
  readonly hasWithheldRows: boolean;
}

const BLOCK = { rows: 2 ** 13, cells: 2 ** 18, characters: 2 ** 22 };
/** Each block has a cost for each of its columns, so ever shorter ones would make a wide table quadratic. */
const FEWEST_ROWS = 128;
const CHARACTERS_IN_NUMBER = BLOCK.characters / BLOCK.cells;
/** Records whose keys are data would otherwise fill the memory. */
const MOST_COLUMNS = 2 ** 16;

/** Whether `wanted` is a column's name, or that of the list or the object that it is in. */
export function standsFor(wanted: string, name: string): boolean {
  const [whole, part] = [foldName(wanted), foldName(name)];
  return part === whole || part.startsWith(`${whole}.`) || part.startsWith(`${whole}[`);
}

const readAsText = (name: string): string =>
  `read the column as text with the option types (--types ${/^[\w.-]{1,40}$/.test(name) ? name : describe(name)}=category)`;

/** Gathers the rows that any format's reader finds, from any number of files, into blocks of typed columns. */
export class RowTable implements ColumnContext {
  readonly dates: RowOptions['dates'];
  readonly remedy: ColumnContext['remedy'];
  remembered = 0;
  /** Whether rows are only looked at, for the types of their columns. */
  private isSurveying = false;
  private readonly readers = new Map<string, ColumnReader | undefined>();
  /** The names of objects, whose fields are columns. */
  private readonly parents = new Set<string>();
  private readonly givenOut = new Set<string>();
  /** Where each key of the first record of a part was. */
  private readonly keys = new Map<string, string>();
  private header: readonly string[] | undefined;
  private isSettled = false;
  private hasWithheldRows = false;
  private source = '';
  private number = 0;
  private sources: string[] = [];
  private numbers: number[] = [];
  private characters = 0;
  private finished: RowBlock[] = [];

  constructor(readonly options: RowTableOptions) {
    this.dates = options.dates;
    this.remedy = options.remedy ?? readAsText;
  }

  /** Whether the blocks so far have to be read again, once the types are settled. */
  get isMisread(): boolean {
    if (this.hasWithheldRows) return true;
    // A column with no value so far may turn out to hold lists or objects, which go by other names.
    const names = new Set(this.columns().map(({ name }) => name));
    return this.taken().some((reader) => reader.isMisread) || [...this.givenOut].some((name) => !names.has(name));
  }

  /** From here on, rows are only looked at. */
  startSurvey(): void {
    this.isSurveying = this.hasWithheldRows = true;
  }

  place(): string {
    return `${this.source} ${this.number}`;
  }

  /** `source` is the file and what it numbers, as in "a.csv: line". */
  startRow(source: string, number: number): void {
    this.source = source;
    this.number = number;
  }

  /** The readers of a header's or a schema's columns, which all parts of a table must share. */
  readersOf(names: readonly string[], schema?: ReadonlyMap<string, ColumnType>): (ColumnReader | undefined)[] {
    this.checkHeader(names.filter((name) => name !== '' && this.isWanted(name)));
    return names.map((name) => (name === '' ? undefined : this.readerOf(name, schema?.get(name))));
  }

  private checkHeader(own: readonly string[]): void {
    const [known, given] = [new Set((this.header ??= own)), new Set(own)];
    const [lacking, added] = [this.header.filter((name) => !given.has(name)), own.filter((name) => !known.has(name))];
    if (lacking.length + added.length > 0) {
      const got = lacking.length > 0 ? `none named ${listNames(lacking)}` : `also ${listNames(added)}`;
      throw formatError(`expected the columns that came first, got ${got}; choose with the option columns (--columns)`);
    }
  }

  /** For the first record of a part, which need not have every column of the other parts. */
  noteKeys(keys: readonly string[]): void {
    for (const key of keys) if (this.isWanted(key)) this.keys.set(key, this.place());
  }

  /** `undefined` for a column that is not wanted. */
  readerOf(name: string, stored?: ColumnType): ColumnReader | undefined {
    const known = this.readers.get(name);
    if (known || this.readers.has(name)) return known;
    if (this.readers.size === MOST_COLUMNS) throw formatError(`expected at most ${MOST_COLUMNS} columns, got more`);
    const types = Object.entries(this.options.types ?? {});
    const declared = (types.find(([key]) => key === name) ??
      types.find(([key]) => foldName(key) === foldName(name)))?.[1];
    const reader = this.isWanted(name) ? new ColumnReader(name, declared ?? stored, this) : undefined;
    if (this.options.textColumns?.includes(name)) reader?.settleAsText();
    this.readers.set(name, reader);
    return reader;
  }

  knownReader(name: string): ColumnReader | undefined {
    return this.readers.get(name);
  }

  set(reader: ColumnReader, cell: Cell): void {
    if (this.isSurveying) return;
    reader.cells[this.numbers.length] = cell;
    if (typeof cell === 'string') this.characters += cell.length;
    else if (reader.content === 'list') this.characters += reader.length * CHARACTERS_IN_NUMBER;
  }

  /** Sets a value of JSON or Parquet. The fields of an object become the columns `name.field`. */
  setValue(reader: ColumnReader | undefined, value: unknown): void {
    if (!reader) return;
    if (!isObject(value) || value instanceof Date || ArrayBuffer.isView(value)) {
      return this.set(reader, reader.readValue(value));
    }
    this.parents.add(reader.name);
    for (const key in value) this.setValue(this.readerOf(`${reader.name}.${key}`), value[key]);
  }

  endRow(): void {
    if (this.isSurveying) return;
    this.sources.push(this.source);
    const rows = this.numbers.push(this.number);
    const isLarge =
      (rows >= FEWEST_ROWS && rows * this.readers.size >= BLOCK.cells) || this.characters >= BLOCK.characters;
    if (this.options.batchSize ? rows === this.options.batchSize : rows === BLOCK.rows || isLarge) this.endBlock();
  }

  endBlock(): void {
    const { sources, numbers } = this;
    if (numbers.length === 0) return;
    const cellsOf = ({ reader: { cells }, item }: TableColumn): TableCell[] =>
      item === undefined ? (cells as TableCell[]) : cells.map((list) => (list as TableCell[] | null)?.[item]);
    this.finished.push({
      rows: numbers.length,
      columns: new Map(this.columns().map((column) => [column.name, cellsOf(column)])),
      placeOf: (row) => `${sources[row]} ${numbers[row]}`,
    });
    for (const name of this.finished.at(-1)!.columns.keys()) this.givenOut.add(name);
    for (const reader of this.taken()) reader.cells = [];
    [this.sources, this.numbers, this.characters] = [[], [], 0];
  }

  takeBlocks(): RowBlock[] {
    return this.finished.splice(0);
  }

  findings(): TableFindings {
    const { readers, parents, givenOut, keys, header, hasWithheldRows } = this;
    const columns = new Map(Array.from(readers, ([name, reader]) => [name, reader?.findings()]));
    return { columns, parents: [...parents], givenOut: [...givenOut], keys: new Map(keys), header, hasWithheldRows };
  }

  /** Takes in what another table with these options has found in the rows that follow. */
  absorb(later: TableFindings): void {
    if (later.header) this.checkHeader(later.header);
    for (const [name, column] of later.columns) this.readerOf(name, column?.declared)?.absorb(column!);
    for (const name of later.parents) this.parents.add(name);
    for (const name of later.givenOut) this.givenOut.add(name);
    for (const [key, place] of later.keys) this.keys.set(key, place);
    this.hasWithheldRows ||= later.hasWithheldRows;
  }

  /** Fixes the types, once every row has been read. `file` is named where the options name a column that it lacks. */
  settle(file?: string): void {
    this.isSurveying = false;
    if (file === undefined) this.checkNames();
    else within(file, () => this.checkNames());
    // As a file of metadata has, which lies beside the parts.
    const stray = [...this.keys].find(([key]) => this.header?.includes(key) === false);
    if (stray) {
      throw formatError(
        `${stray[1]}: expected the columns of the other files, got ${describe(stray[0])}; name the parts alone`,
      );
    }
    for (const reader of this.taken()) reader.settle();
    this.isSettled = true;
  }

  /** Throws if the options name a column that is not among `names`, nor a part of one. */
  checkNames(names: readonly string[] = [...this.readers.keys()]): void {
    if (this.options.mayLackColumns) return;
    const known = new Set(names.map(foldName));
    const check = (flag: string, name: string): void => {
      if (names.length === 0 || known.has(foldName(name)) || known.has(foldName(name).replace(/\[\d+\]$/, ''))) return;
      throw formatError(`expected a column ${describe(name)} for ${flag}, got ${listNames(names.filter(Boolean))}`);
    };
    for (const name of this.options.columns ?? [])
      check(this.options.flags?.get(name) ?? 'the option columns (--columns)', name);
    for (const name of Object.keys(this.options.types ?? {})) check('the option types (--types)', name);
  }

  /** Those that `wanted` names, in its order. The name of a list or an object stands for all that it holds. */
  columns(wanted = this.isSettled ? this.options.columns : undefined): TableColumn[] {
    const all = this.taken().flatMap((reader): TableColumn[] => {
      const { name, content, length } = reader;
      if (content === 'list') return Array.from({ length }, (_, item) => ({ name: `${name}[${item}]`, reader, item }));
      return this.parents.has(name) && !content ? [] : [{ name, reader }];
    });
    if (!wanted || all.length === 0) return all;
    const names = [...all.map(({ name }) => name), ...this.readers.keys()];
    const isThere = (one: string): boolean =>
      !this.options.mayLackColumns || names.some((name) => standsFor(one, name));
    return findColumns(wanted.filter(isThere), names).flatMap((place) =>
      place < all.length ? all[place] : all.filter(({ name }) => standsFor(names[place], name)),
    );
  }

  /** The names that the option `columns` has left out. */
  unwanted(): string[] {
    return [...this.readers.keys()].filter((name) => !this.readers.get(name));
  }

  private taken(): ColumnReader[] {
    return [...this.readers.values()].filter((reader) => reader !== undefined);
  }

  private isWanted(name: string): boolean {
    return this.options.columns?.some((other) => standsFor(other, name) || standsFor(name, other)) ?? true;
  }
}

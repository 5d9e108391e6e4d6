import { describe, formatError } from '../../core/checks/index.js';
import { LineReader } from '../text/index.js';
import { findColumns } from './find-columns.js';
import { theOption, type TableOptions, type TableReadingOptions } from './options.js';
import type { PlainTarget } from './plain-rows.js';
import { countKind, type SampleRow } from './sample-rows.js';
import { cannotCut, type Slice } from './slice.js';
import { TableReader, type CurrentRow, type TableHandler } from './table-reader.js';

const LINE_FEED = 10;

/** Some rows of a table's numeric columns. */
export interface TableBlock {
  /** The columns taken, the same in every block. */
  readonly columns: readonly string[];
  /** Whether all of those are names from a header, and none is just a column's number. */
  readonly hasNames: boolean;
  /** The named columns that were not taken, each with what it holds, such as `'text'`. */
  readonly ignored: ReadonlyMap<string, string>;
  readonly rows: number;
  /** Row-major, of length `rows × columns.length`, and the block's own. An empty cell or `NA` is NaN. */
  readonly data: Float64Array;
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The bytes of a file, or of one slice of it. */
export interface TableText {
  readonly chunks: Chunks;
  /** `top` is the file from its start, which shows the layout. */
  readonly cut?: { readonly slice: Slice; readonly top: Chunks; readonly encoding: string };
}

/**
 * Reads the numbers of a delimited table, about a block for each chunk, at the pace of the caller. It takes
 * `options.columns`, or else each named column that is not mostly text, nor in `lateText`. A table with no rows gives
 * no block. With `onWarning`, a column with some text in the top of the table is left out, where otherwise that text
 * is an error.
 */
export function readTable(
  chunks: Chunks,
  options: TableReadingOptions = {},
  lateText: readonly string[] = [],
  cut?: TableText['cut'],
): AsyncGenerator<TableBlock, void> {
  const blocks = new BlockBuilder(options, lateText);
  return feedTable({ chunks, cut }, options, blocks, () => (blocks.rows > 0 ? blocks.take() : undefined));
}

/** The columns that are empty in the top of a table, and whose first value is text. It reads no further than it must. */
export async function findLateText(text: TableText, options: TableOptions): Promise<string[]> {
  const lateText: string[] = [];
  let empty: Map<string, number> | undefined;
  const handler: TableHandler = {
    needsWholeRows: true,
    columns(names, sample) {
      const isEmpty = (name: string, column: number): boolean =>
        empty
          ? empty.has(name)
          : name !== '' && sample.every(({ kinds }) => (kinds[column] ?? 'missing') === 'missing');
      empty = new Map(names.flatMap((name, column) => (isEmpty(name, column) ? [[name, column]] : [])));
    },
    row(row) {
      for (const [name, column] of empty!) {
        const kind = row.read(column);
        if (kind === 'text') lateText.push(name);
        if (kind !== 'missing') empty!.delete(name);
      }
    },
  };
  try {
    for await (const isSettled of feedTable(text, options, handler, () => empty?.size === 0)) {
      if (isSettled) break;
    }
  } catch (error) {
    // Reading the values meets this fault too, unless an earlier one is to be reported.
    if ((error as Error).name !== 'FormatError') throw error;
  }
  return lateText;
}

/** Gives the rows of a table to `handler`. After each chunk and at the end, it yields what `take` has, if anything. */
export async function* feedTable<Result>(
  { chunks, cut }: TableText,
  options: TableReadingOptions,
  handler: TableHandler,
  take: () => Result | undefined,
): AsyncGenerator<Result, void> {
  const table = new TableReader(handler, options);
  if (cut) await startSlice(table, cut, options);
  const lines = new LineReader((text, line, ended) => table.add(text, line, ended), cut?.encoding ?? options.encoding);
  for await (const chunk of chunks) {
    // The line that the last chunk left unfinished.
    let done = handler.plainTarget ? chunk.indexOf(LINE_FEED) + 1 : 0;
    lines.push(chunk.subarray(0, done));
    if (done > 0 && lines.isBetweenLines) {
      const { rows, end } = table.addPlainRows(chunk, done, lines.line + 1);
      lines.line += rows;
      done = end;
    }
    lines.push(chunk.subarray(done));
    const result = take();
    if (result !== undefined) yield result;
  }
  lines.end();
  table.end();
  if (lines.line + 1 < (table.sliceLine ?? 0)) throw cannotCut('a cut above the first row');
  if (cut) cut.slice.conclusion = table.decimal && `the decimal mark "${table.decimal}"`;
  const last = take();
  if (last !== undefined) yield last;
}

/** Shows `table` as much of the top of the file as it needs for the layout, so that all slices find the same. */
async function startSlice(
  table: TableReader,
  { slice, top }: NonNullable<TableText['cut']>,
  { encoding }: TableOptions,
): Promise<void> {
  table.sliceLine = Infinity;
  const lines = new LineReader((text, line, ended) => table.add(text, line, ended), encoding);
  for await (const chunk of top) {
    lines.push(chunk);
    if (table.dataLine !== undefined) break;
  }
  if (table.dataLine === undefined) lines.end();
  table.end();
  table.sliceLine = slice.index === 0 ? table.dataLine : 0;
}

class BlockBuilder implements TableHandler, PlainTarget {
  readonly needsWholeRows = true;
  plainTarget: PlainTarget | undefined;
  slots = new Int32Array(0);
  rows = 0;
  private taken: readonly string[] | undefined;
  private ignored = new Map<string, string>();
  private hasNames = false;
  private places: readonly number[] = [];
  private leastWidth = 0;
  private data = new Float64Array(1024);

  constructor(
    private readonly options: TableReadingOptions,
    private readonly lateText: readonly string[],
  ) {}

  get width(): number {
    return this.places.length;
  }

  columns(header: readonly string[], sample: readonly SampleRow[]): void {
    // The first column has no name where it is a data frame's index, and the last after a trailing separator.
    const names = header.map((name, at) => name || (at > 0 && countKind(sample, at, 'number') > 0 ? String(at) : ''));
    this.places = findColumns(this.taken ?? this.options.columns ?? this.numericColumns(names, sample), names);
    this.leastWidth = this.places.reduce((width, column) => Math.max(width, column + 1), 0);
    this.slots = new Int32Array(names.length).fill(-1);
    this.places.forEach((column, place) => (this.slots[column] = place));
    const chosen = new Set(this.places);
    // A column that is wanted twice has only one slot.
    this.plainTarget = chosen.size === this.width ? this : undefined;
    if (this.taken) return;
    this.taken = this.places.map((column) => names[column]);
    const isCounted = this.taken.every((name, place) => name === String(place));
    this.hasNames = !isCounted && this.places.every((column) => names[column] !== String(column));
    const others = names.filter((name, column) => name !== '' && !chosen.has(column));
    this.ignored = new Map(others.map((name) => [name, 'text']));
  }

  private numericColumns(names: readonly string[], sample: readonly SampleRow[]): string[] {
    const { onWarning } = this.options;
    const isMostlyNumbers = (column: number): boolean =>
      sample.length > 0 && countKind(sample, column, 'number') >= countKind(sample, column, 'text');
    const leftOut = new Set(['', ...this.lateText]);
    const columns = [...names.keys()].filter((column) => !leftOut.has(names[column]) && isMostlyNumbers(column));
    const withoutText = columns.filter((column) => countKind(sample, column, 'text') === 0);
    if (!onWarning || withoutText.length === 0) return columns.map((column) => names[column]);
    for (const column of columns) {
      const row = sample.find(({ kinds }) => kinds[column] === 'text');
      if (!row) continue;
      const text = describe(row.cells[column]);
      onWarning(`line ${row.line}: column ${describe(names[column])} holds text, such as ${text}, and is left out`);
    }
    return withoutText.map((column) => names[column]);
  }

  row(row: CurrentRow): void {
    const { places } = this;
    if (places.length === 0) throw formatError(`expected a table with numbers, got ${describe(row.cell(0))}`);
    if (row.width < this.leastWidth) throw formatError(`expected ${this.leastWidth} cells, got ${row.width}`);
    const start = this.rows * places.length;
    const data = this.makeRoom();
    for (let index = 0; index < places.length; index++) {
      const kind = row.read(places[index]);
      if (kind === 'text') {
        throw formatError(
          `expected a number in column ${describe(this.taken![index])}, got ${describe(row.cell(places[index]))}; ` +
            `correct it, or leave the column out with ${theOption('columns')}`,
        );
      }
      data[start + index] = kind === 'number' ? row.value : NaN;
    }
    this.rows++;
  }

  makeRoom(): Float64Array {
    const length = (this.rows + 1) * this.width;
    if (length > this.data.length) {
      const larger = new Float64Array(2 * length);
      larger.set(this.data);
      this.data = larger;
    }
    return this.data;
  }

  take(): TableBlock {
    const { rows, hasNames, ignored } = this;
    this.rows = 0;
    return { columns: this.taken!, hasNames, ignored, rows, data: this.data.slice(0, rows * this.places.length) };
  }
}

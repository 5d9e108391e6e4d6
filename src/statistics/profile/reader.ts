// From rows to columns.
import { describe, getField, isObject, locate, rangeError, typeError } from '../../core/checks/index.js';
import {
  essenceOf,
  joinColumnTypes,
  NUMBERS,
  readSampleList,
  sampleWeights,
  takeSamples,
  type Reader,
  type ReadingContext,
  type SampleList,
} from '../../core/engine/index.js';
import { isRecord } from '../../core/tensor/index.js';
import { ColumnCells } from './column-cells.js';
import type { Content } from './column-type.js';
import type { ColumnType, ProfileOptions } from './types.js';

export interface RowBatch extends SampleList<unknown> {
  /** Of the rows that are not masked. */
  readonly columns: ReadonlyMap<string, ColumnCells>;
  readonly context: ReadingContext;
}

/** Rows whose keys are data would otherwise fill the memory. */
const MOST_COLUMNS = 2 ** 16;

export function checkColumnCount(count: number): void {
  if (count <= MOST_COLUMNS) return;
  throw rangeError(`expected at most ${MOST_COLUMNS} columns, got more; give rows whose keys are the same names`);
}

function readColumns(list: SampleList<unknown>, context: ReadingContext, types: ProfileOptions['types']): RowBatch {
  const { samples: rows } = list;
  const weights = sampleWeights(list);
  const isWeighted = list.weights !== undefined;
  const columns = new Map<string, ColumnCells>();
  // Rows mostly have their keys in one order, which saves a look-up for each cell.
  const expected: ColumnCells[] = [];

  function columnOf(name: string): ColumnCells {
    if (!columns.has(name)) {
      checkColumnCount(columns.size + 1);
      const content = context.layout?.columnTypes?.get(name) as Content | undefined;
      columns.set(name, new ColumnCells(name, content, types && getField(types, name), context.nonFinite));
    }
    return columns.get(name)!;
  }

  for (let index = 0; index < rows.length; index++) {
    if (weights !== undefined && weights[index] === 0) continue;
    const row = rows[index];
    if (!isObject(row)) throw typeError(`row ${index}: expected an object of named values, got ${describe(row)}`);
    let place = 0;
    for (const name in row) {
      let column = expected[place];
      if (column?.name !== name) expected[place] = column = columnOf(name);
      place += 1;
      try {
        if (column.add(row[name]) && isWeighted) column.rows.push(index);
      } catch (error) {
        throw locate(error, `row ${index}: column ${describe(name)}`);
      }
    }
  }
  return { ...list, columns, context };
}

function contentsOf({ columns }: RowBatch): Map<string, Content> {
  const contents = new Map<string, Content>();
  for (const { name, content, length } of columns.values()) if (length > 0) contents.set(name, content!);
  return contents;
}

/** Rows that are held by column already, as those of a file are. They have no weights or groups. */
export interface ColumnLists {
  readonly rows: number;
  readonly columns: ReadonlyMap<string, readonly unknown[]>;
}

export const columnListReader = (typeOf: (name: string) => ColumnType | undefined): Reader<RowBatch> => ({
  ...rowReader(undefined),
  read(value, _weight, _mask, context) {
    const { rows, columns: lists } = value as ColumnLists;
    const columns = new Map<string, ColumnCells>();
    for (const [name, list] of lists) {
      const content = context.layout?.columnTypes?.get(name) as Content | undefined;
      const cells = new ColumnCells(name, content, typeOf(name), context.nonFinite);
      for (let row = 0; row < rows; row++) cells.add(list[row]);
      columns.set(name, cells);
    }
    const batch = { samples: { length: rows }, weights: undefined, mask: undefined, columns, context };
    return { layout: joinColumnTypes(context.layout ?? NUMBERS, contentsOf(batch)), batch, samples: rows, rows };
  },
});

/** A column may be absent from some rows, but a type for `zip` beside a column `ZIP` would silently do nothing. */
function checkSpelling(types: object, added: Iterable<string>, isKnown: (name: string) => boolean): void {
  const absent = Object.keys(types).filter((name) => !isKnown(name));
  for (const name of absent.length > 0 ? added : []) {
    const meant = Object.hasOwn(types, name) ? undefined : absent.find((one) => essenceOf(one) === essenceOf(name));
    if (meant === undefined) continue;
    throw typeError(`expected a column ${describe(meant)}, as types names it, got ${describe(name)}; spell them alike`);
  }
}

export const rowReader = (types: ProfileOptions['types']): Reader<RowBatch> => ({
  read(value, weight, mask, context) {
    const isList = Array.isArray(value);
    if (!isList && !isRecord(value)) {
      throw typeError(`expected a row, as {age: 31, city: 'Oslo'}, or a list of rows, got ${describe(value)}`);
    }
    const rows: readonly unknown[] = isList ? value : [value];
    const batch = readColumns(readSampleList(rows, weight, mask), context, types);
    const columnTypes = contentsOf(batch);
    const layout = joinColumnTypes(context.layout ?? NUMBERS, columnTypes);
    if (types !== undefined && layout !== context.layout) {
      checkSpelling(types, columnTypes.keys(), (name) => batch.columns.has(name) || !!layout.columnTypes?.has(name));
    }
    return { layout, batch, samples: rows.length, rows: isList ? rows.length : undefined };
  },
  takeRows: (batch, rows) => readColumns(takeSamples(batch, rows), batch.context, types),
});

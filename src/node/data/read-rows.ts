import { from, type Observable } from 'rxjs';
import { aPositiveInteger, checkOptions, within } from '../../core/checks/index.js';
import { fileError } from '../../formats/files/file-error.js';
import { toPath } from '../../formats/files/path.js';
import { rowRules, type RowBlock, type RowOptions } from '../../formats/tables/rows/index.js';
import type { TableCell } from '../../statistics/index.js';
import { partsOf } from './table-parts.js';
import { TableRows, type OpenPart } from './table-rows.js';

/** The options of {@link readRows}. */
export interface ReadRowsOptions extends RowOptions {
  /** The rows in a list; the last may have fewer. By default 8,192, or fewer where rows are large. */
  readonly batchSize?: number;
}

type Row = Record<string, TableCell>;

/**
 * Reads a table of any size as lists of rows, for `scanProfile`, `detectDrift` and `preprocessor`. It may be CSV,
 * Parquet, a JSON list of records, JSON Lines, or a folder of such parts. As with `readBatches`, the result is both an
 * observable and an async iterable, and each use reads from the top.
 *
 * Every row has every column, with `null` for no value or empty text. A column holds numbers (bigints past 2⁵³),
 * booleans, `Date`s or text. Its type follows from all of its cells, so the table is read once before the
 * first row comes. Digits are text where one cell has a leading zero, where most cells are text, or where a tenth are
 * and those are of 20 kinds. The strings of JSON and Parquet are never numbers. Lists of numbers of one length become
 * the columns `a[0]`, `a[1]`, other lists their JSON text, objects `a.b`, and folders named `year=2024` a column.
 *
 * @throws On reading: `FormatError`, which names the file and the row, as for other text among numbers or dates, or a
 * column that changes its type halfway; or a system error with its `code`.
 *
 * @example
 * ```ts
 * import { writeFile } from 'node:fs/promises';
 * import { readRows } from 'rxjs-metrics/node';
 *
 * await writeFile('people.csv', 'name,age,zip\nAda,36,10001\nBo,,02134\n');
 * for await (const rows of readRows('people.csv')) console.log(rows[1].age, rows[1].zip); // → null 02134
 * ```
 */
export function readRows(path: string | URL, options: ReadRowsOptions = {}): Observable<Row[]> & AsyncIterable<Row[]> {
  const file = within('readRows', () => {
    checkOptions(options, { batchSize: aPositiveInteger, ...rowRules() });
    return toPath(path);
  });
  const iterable = { [Symbol.asyncIterator]: () => rowsOfTable(file, options) };
  return Object.assign(from(iterable), iterable);
}

async function* rowsOfTable(path: string, options: ReadRowsOptions): AsyncGenerator<Row[], void> {
  let parts: OpenPart[] = [];
  try {
    parts = await partsOf(path);
    const rows = new TableRows(parts, options);
    await rows.survey();
    rows.table.settle(parts[0].name);
    for await (const block of rows.blocks()) yield toRows(block);
  } catch (error) {
    throw fileError(error, 'readRows');
  } finally {
    for (const { input } of parts) await input?.close();
  }
}

function toRows({ rows, columns }: RowBlock): Row[] {
  // A copy has "__proto__" as a field of its own already, so that it can be set as any other.
  const empty: Row = Object.fromEntries(Array.from(columns.keys(), (name) => [name, null]));
  const list = Array.from({ length: rows }, () => ({ ...empty }));
  for (const [name, cells] of columns) {
    for (let row = 0; row < rows; row++) {
      const cell = cells[row];
      // Equal dates of a block are one object, and a user may change theirs.
      list[row][name] = cell instanceof Date ? new Date(cell) : (cell ?? null);
    }
  }
  return list;
}

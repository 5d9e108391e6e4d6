import { describe, formatError, listNames } from '../../../core/checks/index.js';
import { theOption, type TableOptions } from '../options.js';
import type { Chunks, TableBlock } from '../read-table.js';
import type { Slice } from '../slice.js';
import { readJsonRows } from './json-rows.js';
import { RowTable, type RowBlock, type TableColumn } from './row-table.js';

/** The caller names the file. */
const UNNAMED = { name: '', partition: new Map<string, string>() };

const holdsNumbers = ({ reader: { content } }: TableColumn): boolean => content !== 'text' && content !== 'date';
const contentsOf = ({ reader }: TableColumn): string => (reader.content === 'date' ? 'dates' : 'text');

/** As `readTable`, for JSON. `preview` has the same bytes as `chunks`, and is read first for the columns' types. */
export async function* jsonBlocks(
  preview: Chunks,
  chunks: Chunks,
  encoding: string,
  options: TableOptions,
  slice?: Slice,
): AsyncGenerator<TableBlock, void> {
  const table = new RowTable({ columns: options.columns, remedy: () => `leave it out with ${theOption('columns')}` });
  table.startSurvey();
  // A survey gives no block, so this reads to the end.
  await readJsonRows(preview, encoding, table, UNNAMED).next();
  table.settle();

  const all = table.columns();
  if (slice && all.length > 0) slice.conclusion = `the types ${all.map(({ reader }) => reader.content)}`;
  const others = all.filter((column) => !holdsNumbers(column));
  if (others.length > 0 && options.columns) {
    const [other] = others;
    throw formatError(`expected numbers in the column ${describe(other.name)}, got ${contentsOf(other)}; leave it out`);
  }
  if (others.length > 0 && others.length === all.length) {
    throw formatError(`expected a table with numbers, got only the columns ${listNames(all.map(({ name }) => name))}`);
  }
  const columns = all.filter(holdsNumbers).map(({ name }) => name);
  const ignored = new Map(others.map((column) => [column.name, contentsOf(column)]));
  for (const name of table.unwanted()) ignored.set(name, 'other values');

  function toNumbers({ rows, columns: cells }: RowBlock): TableBlock {
    const data = new Float64Array(rows * columns.length);
    columns.forEach((name, place) => {
      const column = cells.get(name)!;
      for (let row = 0; row < rows; row++) data[row * columns.length + place] = Number(column[row] ?? NaN);
    });
    return { columns, hasNames: true, ignored, rows, data };
  }

  for await (const block of readJsonRows(chunks, encoding, table, UNNAMED)) yield toNumbers(block);
  table.endBlock();
  yield* table.takeBlocks().map(toNumbers);
}

import type { AsyncBuffer } from 'hyparquet';
import { describe, formatError } from '../../../core/checks/index.js';
import { foldName } from '../find-columns.js';
import type { TableBlock } from '../read-table.js';
import type { Slice } from '../slice.js';
import { chooseColumns, isFeature, LISTS, type Column, type Field } from './columns.js';
import { ParquetTable, type Cells } from './parquet-table.js';

const BLOCK_VALUES = 1 << 16;
/** Each block also has a cost for each of its columns. */
const FEWEST_BLOCK_ROWS = 16;

const namesOf = (fields: readonly Field[]): string[] => [...new Set(fields.map(({ name }) => name))];

/** The numbers of a Parquet file, a row group at a time. It takes `wanted`, or else every numeric column. */
export async function* readParquet(
  file: AsyncBuffer,
  wanted: readonly string[] | undefined,
  slice?: Slice,
  onShare?: (share: number) => void,
): AsyncGenerator<TableBlock, void> {
  const table = await ParquetTable.open(file, slice);
  const stretches = table?.stretches() ?? [];
  if (!table || stretches.length === 0) return;
  const named = new Set(wanted?.map(foldName).flatMap((name) => [name, name.replace(/\[\d+\]$/, '')]));
  const mayBeWanted = (field: Field): boolean =>
    wanted ? field.isNumeric && named.has(foldName(field.name)) : isFeature(field);

  const fields = [...table.fields];
  let cells = await table.read(stretches[0], namesOf(fields.filter(mayBeWanted)));
  for (const [place, field] of fields.entries()) {
    if (field.holds !== LISTS || !cells.has(field.name)) continue;
    // The first row group that has a list at all says how long they are.
    let length = commonLength(cells.get(field.name)!);
    for (let next = 1; length === undefined && next < stretches.length; next++) {
      length = commonLength((await table.read(stretches[next], [field.name])).get(field.name)!);
    }
    fields[place] = { ...field, length };
  }

  const { columns, ignored } = chooseColumns(fields, wanted);
  const names = columns.map(({ name }) => name);
  const taken = namesOf(columns.map(({ field }) => field));
  // A data frame with no names has 0, 1, 2… for them.
  const hasNames = !columns.every(({ field }) => /^\d+$/.test(field.name) && fields[Number(field.name)] === field);
  const blockRows = Math.max(Math.ceil(BLOCK_VALUES / columns.length), FEWEST_BLOCK_ROWS);
  for (const stretch of stretches) {
    if (stretch !== stretches[0]) cells = await table.read(stretch, taken);
    for (let first = 0; first < stretch.rows; first += blockRows) {
      const rows = Math.min(blockRows, stretch.rows - first);
      onShare?.((stretch.rowsBefore + first + rows) / table.rows);
      yield { columns: names, hasNames, ignored, rows, data: toBlock(cells, columns, first, rows, stretch.rowsBefore) };
    }
  }
}

/** The length of the lists among these cells: 0 if it varies, and `undefined` if all are null. */
function commonLength(cells: ArrayLike<unknown>): number | undefined {
  const lengths = new Set(Array.from(cells, (list) => (list as ArrayLike<unknown> | null)?.length));
  lengths.delete(undefined);
  return lengths.size > 1 ? 0 : [...lengths][0];
}

function toBlock(
  group: Cells,
  columns: readonly Column[],
  first: number,
  rows: number,
  rowStart: number,
): Float64Array {
  const width = columns.length;
  const data = new Float64Array(rows * width);
  const column = new Float64Array(rows);
  columns.forEach(({ field: { name, length }, item }, place) => {
    const cells = group.get(name)!;
    if (cells instanceof Float32Array || cells instanceof Float64Array) {
      // By way of float64, so that this loop sees one kind of array.
      column.set(cells.subarray(first, first + rows));
      for (let row = 0; row < rows; row++) data[row * width + place] = column[row];
      return;
    }
    for (let row = 0; row < rows; row++) {
      let cell = cells[first + row];
      if (item !== undefined && cell !== null && cell !== undefined) {
        const list = cell as ArrayLike<unknown>;
        if (list.length !== length) {
          throw formatError(
            `row ${rowStart + first + row + 1}: expected ${length} values in the list ${describe(name)}, got ${list.length}; ` +
              'leave it out with the option columns (--columns)',
          );
        }
        cell = list[item];
      }
      data[row * width + place] = Number(cell ?? NaN);
    }
  });
  return data;
}

import type { AsyncBuffer } from 'hyparquet';
import { locate } from '../../../core/checks/index.js';
import { rowEnder, type TablePart } from '../rows/delimited-rows.js';
import type { RowBlock, RowTable } from '../rows/row-table.js';
import { ParquetTable } from './parquet-table.js';

const CELLS_AT_ONCE = 2 ** 14;

/** Gives `table` the rows of a Parquet file, and yields the blocks that they fill. */
export async function* readParquetRows(
  file: AsyncBuffer,
  table: RowTable,
  part: TablePart,
  onShare: (share: number) => void,
): AsyncGenerator<RowBlock, void> {
  const parquet = await ParquetTable.open(file, part.slice);
  if (!parquet) return;
  const { fields } = parquet;
  const names = fields.map(({ name }) => name);
  const categorical = fields.filter(({ holds }) => holds === 'categories');
  const schema = new Map(categorical.map(({ name }) => [name, 'category' as const]));
  const readers = table.readersOf(names, schema).filter((reader) => reader !== undefined);
  const endRow = rowEnder(table, part, names);
  const source = `${part.name}: row`;
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / (readers.length + 1));
  const wanted = readers.map(({ name }) => name);
  for (const stretch of parquet.stretches()) {
    const cells = await parquet.read(stretch, wanted);
    const columns = wanted.map((name) => cells.get(name)!);
    for (let row = 0, done = stretch.rowsBefore; row < stretch.rows; row++) {
      table.startRow(source, ++done);
      try {
        for (let place = 0; place < readers.length; place++) table.setValue(readers[place], columns[place][row]);
        endRow();
      } catch (error) {
        throw locate(error, `row ${done}`);
      }
      if (done % rowsAtOnce > 0) continue;
      onShare(done / parquet.rows);
      yield* table.takeBlocks();
    }
  }
}

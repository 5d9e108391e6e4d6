import type { AsyncBuffer } from 'hyparquet';
import { locate } from '../../../core/checks/index.js';
import { rowEnder, type TablePart } from '../rows/delimited-rows.js';
import type { RowBlock, RowTable } from '../rows/row-table.js';
import { fieldsOf } from './columns.js';
import { readFooter, readGroup } from './read-parquet.js';

const CELLS_AT_ONCE = 2 ** 14;

/** Gives `table` the rows of a Parquet file, and yields the blocks that they fill. */
export async function* readParquetRows(
  file: AsyncBuffer,
  table: RowTable,
  part: TablePart,
  onShare: (share: number) => void,
): AsyncGenerator<RowBlock, void> {
  const metadata = await readFooter(file);
  const fields = fieldsOf(metadata);
  const names = fields.map(({ name }) => name);
  const categorical = fields.filter(({ holds }) => holds === 'categories');
  const schema = new Map(categorical.map(({ name }) => [name, 'category' as const]));
  const readers = table.readersOf(names, schema).filter((reader) => reader !== undefined);
  const endRow = rowEnder(table, part, names);
  const source = `${part.name}: row`;
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / (readers.length + 1));
  let done = 0;
  for (const group of metadata.row_groups.filter(({ num_rows: rows }) => rows > 0)) {
    const wanted = readers.map(({ name }) => name);
    const columns = wanted.length > 0 ? [...(await readGroup(file, metadata, group, wanted)).values()] : [];
    for (let row = 0, rows = Number(group.num_rows); row < rows; row++) {
      table.startRow(source, ++done);
      try {
        for (let place = 0; place < readers.length; place++) table.setValue(readers[place], columns[place][row]);
        endRow();
      } catch (error) {
        throw locate(error, `row ${done}`);
      }
      if (done % rowsAtOnce > 0) continue;
      onShare(done / Number(metadata.num_rows));
      yield* table.takeBlocks();
    }
  }
}

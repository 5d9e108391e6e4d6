import { formatError } from '../../../core/checks/index.js';
import { cellValue } from '../cell-value.js';
import { feedTable, type TableText } from '../read-table.js';
import type { Slice } from '../slice.js';
import type { CurrentRow, TableHandler } from '../table-reader.js';
import { isCode, type ColumnReader, type TextCells } from './column-reader.js';
import type { RowBlock, RowTable } from './row-table.js';

/** One file of a table. */
export interface TablePart {
  readonly name: string;
  /** The cells that its path gives all of its rows, as `year=2024/` does. */
  readonly partition: ReadonlyMap<string, string>;
  /** Where only so much of it is to be read. */
  readonly slice?: Slice;
}

/** Gives the function that ends a row of `part`, whose own columns are `names`. */
export function rowEnder(table: RowTable, { partition }: TablePart, names: readonly string[] = []): () => void {
  const constants = [...partition].flatMap(([name, text]) => {
    const reader = names.includes(name) ? undefined : table.readerOf(name);
    const value = cellValue(text, '.');
    const kind = value === undefined ? 'text' : 'number';
    const cell: TextCells = { cell: () => text, read: () => kind, value: value ?? NaN, isPlain: false };
    return reader ? [{ reader, cell }] : [];
  });
  return () => {
    for (const { reader, cell } of constants) table.set(reader, reader.readCell(cell, 0));
    table.endRow();
  };
}

/** Gives `table` the rows of delimited text, and yields the blocks that they fill. */
export async function* readDelimitedRows(
  text: TableText,
  table: RowTable,
  part: TablePart,
): AsyncGenerator<RowBlock, void> {
  const source = `${part.name}: line`;
  let readers: readonly (ColumnReader | undefined)[] = [];
  let leastWidth = 0;
  let endRow: () => void;
  const handler: TableHandler = {
    needsWholeRows: true,
    columns(header, sample) {
      // The first column has no name where it is a data frame's index, and the last after a trailing separator.
      const isFilled = (at: number): boolean => sample.some(({ cells }) => cells[at]);
      const names = header.map((name, at) => name || (at > 0 && isFilled(at) ? String(at) : ''));
      table.checkNames([...names, ...part.partition.keys()]);
      readers = table.readersOf(names);
      // To know this from the start saves reading the table again.
      readers.forEach((reader, at) => sample.some(({ cells }) => isCode(cells[at] ?? '')) && reader?.settleAsText());
      leastWidth = readers.reduce((width, reader, place) => (reader ? place + 1 : width), 0);
      endRow = rowEnder(table, part, names);
    },
    row(row: CurrentRow) {
      if (row.width < leastWidth) throw formatError(`expected ${leastWidth} cells, got ${row.width}`);
      table.startRow(source, row.line);
      for (let place = 0; place < leastWidth; place++) {
        const reader = readers[place];
        if (reader) table.set(reader, reader.readCell(row, place));
      }
      endRow();
    },
  };
  const options = { ...table.options, hasTextRows: true };
  for await (const blocks of feedTable(text, options, handler, () => table.takeBlocks())) yield* blocks;
}

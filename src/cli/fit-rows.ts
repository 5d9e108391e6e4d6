import stringWidth from 'string-width';
import { cut } from './compare/fit-table.js';
import { columnsText, columnWidth, GAP, textColumns, type TableRow, type TextColumn } from './summary/text-table.js';

/** Text is cut to this before a column is left out. */
const SHORT_TEXT = 24;
const LONGEST_NAME = 48;

/** Of standard output. In a file or a pipe, `COLUMNS` or else that of a plain terminal. */
export const terminalWidth = (): number => Math.max(process.stdout.columns || Number(process.env.COLUMNS) || 80, 20);

const widthOf = (columns: readonly TextColumn[]): number =>
  columns.reduce((sum, column) => sum + columnWidth(column) + GAP.length, -GAP.length);

const cutTo = (column: TextColumn, width: number): TextColumn => ({
  ...column,
  heading: cut(column.heading, width),
  cells: column.cells.map((cell) => cut(cell, width)),
});

/** As `textTable`, within `width`: the names in the first column lose their middle, and then the last columns go. */
export function fitRows(rows: readonly TableRow[], width: number): string {
  const [whole, ...others] = textColumns(rows);
  const names = cutTo(whole, LONGEST_NAME);
  const values = others.map((column) => ({ ...column, heading: cut(column.heading, SHORT_TEXT) }));
  const short = cutTo(names, Math.min(SHORT_TEXT, Math.max(stringWidth(names.heading), width >> 2)));
  const more: TextColumn = { heading: '…', cells: names.cells.map(() => ''), isNumeric: false };
  let shown = values;
  for (let count = values.length - 1; count >= 0 && widthOf([short, ...shown]) > width; count--) {
    shown = [...values.slice(0, count), more];
  }
  return columnsText([cutTo(names, width - widthOf(shown) - GAP.length), ...shown]);
}

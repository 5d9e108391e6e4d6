import { kindOf, type CellKind } from './cell-value.js';
import { isRemark, RowSplitter } from './row-splitter.js';

/** A row from the top of a file, as one separator would cut it. */
export interface SampleRow {
  readonly line: number;
  readonly cells: readonly string[];
  readonly kinds: readonly CellKind[];
  /** How many of its cells are numbers. */
  readonly numbers: number;
}

export function sampleRow(line: number, cells: readonly string[]): SampleRow {
  const kinds = cells.map(kindOf);
  return { line, cells, kinds, numbers: kinds.filter((kind) => kind === 'number').length };
}

/** The rows of `lines`, whose first is line `firstLine`, without remarks, empty rows and rows that cannot be cut. */
export function sampleRows(lines: readonly string[], firstLine: number, separator: string): SampleRow[] {
  const splitter = new RowSplitter(separator);
  const rows: SampleRow[] = [];
  for (const [index, text] of lines.entries()) {
    try {
      const isComment = !splitter.isInQuote && isRemark(text) && !/^#[^\s#{]/.test(text);
      if (isComment || !splitter.split(text, firstLine + index)) continue;
    } catch {
      // This may be the wrong separator. With the right one, the fault is reported when the row is read.
      continue;
    }
    const row = sampleRow(splitter.line, splitter.cells());
    // "#1" may start a row of data, and "#" may be the name of a column.
    if (isRemark(splitter.text) && row.numbers === 0 && row.cells[0] !== '#') continue;
    if (row.cells.some((cell) => cell !== '')) rows.push(row);
  }
  return rows;
}

/** How many of the rows hold this kind of cell in a column. */
export function countKind(rows: readonly SampleRow[], column: number, kind: CellKind): number {
  return rows.reduce((count, row) => count + Number(row.kinds[column] === kind), 0);
}

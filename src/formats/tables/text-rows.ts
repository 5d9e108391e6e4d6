// The layout of a table whose rows are mostly text, so that numbers cannot tell its header from its data.
import { sampleRows, type SampleRow } from './sample-rows.js';

/** The cells of a row of data. Titles and notes have fewer. */
function commonWidth(rows: readonly SampleRow[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort(([widthA, a], [widthB, b]) => b - a || widthB - widthA)[0]?.[0] ?? 0;
}

function wholeRows(rows: readonly SampleRow[]): SampleRow[] {
  const width = commonWidth(rows);
  return rows.filter(({ cells }) => cells.length === width);
}

/** Whether at least half of the rows below the first have no number. */
export function isMostlyText(rows: readonly SampleRow[]): boolean {
  const below = wholeRows(rows).slice(1);
  return below.length > 0 && below.filter(({ numbers }) => numbers === 0).length * 2 >= below.length;
}

/** The separator that cuts the most lines alike, if that gives rows of text. */
export function separatorOfText(lines: readonly string[], firstLine: number): string | undefined {
  const present = ['\t', ';', ',', '|'].filter((separator) => lines.some((text) => text.includes(separator)));
  const [best] = present
    .map((separator) => ({ separator, rows: wholeRows(sampleRows(lines, firstLine, separator)) }))
    .filter(({ rows }) => rows[0]?.cells.length > 1)
    .sort((a, b) => b.rows.length - a.rows.length || b.rows[0].cells.length - a.rows[0].cells.length);
  return best && isMostlyText(best.rows) ? best.separator : undefined;
}

/** The first row that names every column in use. A data frame's index, in the first column, has no name. */
export function headerOfText(rows: readonly SampleRow[]): SampleRow | undefined {
  const whole = wholeRows(rows);
  const isUsed = whole[0].cells.map((_, column) => column > 0 && whole.some(({ cells }) => cells[column] !== ''));
  const namesAll = ({ cells }: SampleRow): boolean => isUsed.every((used, column) => !used || cells[column] !== '');
  // Titles and group names fill few cells. A fuller row may be a header that lacks a name.
  const isSparse = ({ cells }: SampleRow): boolean => cells.filter(Boolean).length * 2 <= cells.length;
  const header = whole.find((row) => namesAll(row) || !isSparse(row));
  return header?.numbers === 0 ? header : undefined;
}

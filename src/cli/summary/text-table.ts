import stringWidth from 'string-width';
import { isTypedArray } from '../../core/tensor/index.js';
import { printable } from '../messages.js';

const BARS = '▁▂▃▄▅▆▇█';
export const GAP = '  ';

export type TableRow = Readonly<Record<string, string | number>>;

/** Five significant digits, or more to give the whole part in full. */
export function numberText(value: number): string {
  if (!Number.isFinite(value) || Number.isSafeInteger(value)) return String(value);
  if (Math.abs(value) >= 1e4 && Math.abs(value) < 1e15) return value.toFixed(0);
  const rounded = Number(value.toPrecision(5));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e5 ? rounded.toExponential() : String(rounded);
}

/** A bar for each value, from `floor` (by default the least) to the greatest, and `!` for one that is not finite. */
export function sparkline(values: readonly number[], floor?: number): string {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [floor ?? Math.min(...finite), Math.max(...finite)];
  // The means of a constant differ by their rounding.
  const isFlat = high - low <= 1e-9 * Math.abs(high);
  const bar = (value: number): string =>
    BARS[isFlat ? 0 : Math.round(((value / 2 - low / 2) / (high / 2 - low / 2)) * (BARS.length - 1))];
  return values.map((value) => (Number.isFinite(value) ? bar(value) : '!')).join('');
}

/** One column of a table. Numbers stand to the right of it, and text to the left. */
export interface TextColumn {
  readonly heading: string;
  readonly cells: readonly string[];
  readonly isNumeric: boolean;
}

/** In cells of a terminal. */
export const columnWidth = ({ heading, cells }: TextColumn): number =>
  [heading, ...cells].reduce((most, cell) => Math.max(most, stringWidth(printable(cell))), 0);

export function columnsText(columns: readonly TextColumn[]): string {
  const padded = columns.map((column) => {
    const width = columnWidth(column);
    return [column.heading, ...column.cells].map(printable).map((cell) => {
      const padding = ' '.repeat(width - stringWidth(cell));
      return column.isNumeric ? padding + cell : cell + padding;
    });
  });
  const line = (index: number): string =>
    padded
      .map((cells) => cells[index])
      .join(GAP)
      .trimEnd();
  return Array.from({ length: padded[0]?.length ?? 1 }, (_, index) => `${line(index)}\n`).join('');
}

export function textColumns(rows: readonly TableRow[]): TextColumn[] {
  const headings = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  return headings.map((heading) => {
    const values = rows.map((row) => row[heading] ?? '');
    const cells = values.map((value) => (typeof value === 'number' ? numberText(value) : value));
    return { heading, cells, isNumeric: values.some((value) => typeof value === 'number') };
  });
}

/** Rows under their keys as headings. */
export const textTable = (rows: readonly TableRow[]): string => columnsText(textColumns(rows));

/** JSON in which the numbers that it lacks are the strings "NaN", "Infinity" and "-Infinity". */
export function jsonText(value: unknown): string {
  function spell(_: string, field: unknown): unknown {
    if (isTypedArray(field)) return Array.from(field);
    const lacksInJson = typeof field === 'bigint' || (typeof field === 'number' && !Number.isFinite(field));
    return lacksInJson ? String(field) : field;
  }
  // JSON escapes only some of the characters that a terminal obeys.
  return `${JSON.stringify(value, spell, 2).replace(/[^\n]+/g, printable)}\n`;
}

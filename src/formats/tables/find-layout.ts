import { describe, formatError, within } from '../../core/checks/index.js';
import { kindOf } from './cell-value.js';
import { findHeader, fitsAbove } from './find-header.js';
import { theOption, type TableOptions, type TableReadingOptions } from './options.js';
import { RowSplitter } from './row-splitter.js';
import { countKind, sampleRow, sampleRows, type SampleRow } from './sample-rows.js';
import { headerOfText, isMostlyText, separatorOfText } from './text-rows.js';

/** What the top of a file shows about the table in it. */
export interface TableLayout {
  readonly separator: string;
  /** The cells of the header, if there is one. */
  readonly names: readonly string[] | undefined;
  /** The first line that is read as data. */
  readonly dataLine: number;
  /** The rows of the sample that hold numbers, or all of them in a table of text. */
  readonly data: readonly SampleRow[];
}

/** For a table of one column, whose commas are decimal marks. */
const NO_SEPARATOR = '\x1f';

/** Finds the separator and the header from `lines`, whose first is line `firstLine` of the file. */
export function findLayout(lines: readonly string[], firstLine: number, options: TableReadingOptions): TableLayout {
  // Excel reads a first line such as "sep=;".
  const declared = /^"?sep=([^"])"?[,;\t ]*$/i.exec(lines[0] ?? '')?.[1];
  if (declared && options.header !== firstLine) {
    return findLayout(lines.slice(1), firstLine + 1, { ...options, separator: options.separator ?? declared });
  }
  const { hasTextRows = false } = options;
  const separator =
    options.separator ??
    (hasTextRows ? separatorOfText(lines, firstLine) : undefined) ??
    findSeparator(lines, firstLine, options);
  const rows = sampleRows(lines, firstLine, separator);
  const isText = hasTextRows && isMostlyText(rows);
  let header = isText && options.header === undefined ? headerOfText(rows) : undefined;
  if (options.header) {
    header = rowAt(lines[0] ?? '', options.header, separator);
  } else if (options.header === undefined) {
    header ??= rows.some(hasNumbers)
      ? (findHeader(rows) ?? commentedHeader(lines, firstLine, rows, separator))
      : rows[0];
  }
  const below = rows.filter((row) => row.line > (header?.line ?? 0));
  const data = isText ? below : below.filter(hasNumbers);
  if (!header) {
    if (options.separator === undefined && options.header === undefined) checkIsNotOneColumn(rows, separator);
    const first = rows.find((row) => hasNumbers(row) || !row.kinds.includes('text'));
    // Where no line could be cut into cells, reading them reports why.
    const dataLine = options.header === false || !first ? firstLine : first.line;
    return { separator, names: undefined, dataLine, data };
  }
  // A row of units has text where the rows below it have numbers.
  const [next] = below;
  const isUnit = (kind: string, column: number): boolean =>
    kind === 'text' && countKind(data, column, 'number') > 0 && !(hasTextRows && hasOtherText(below, column));
  const hasUnits = !isText && next?.numbers === 0 && (next.kinds.some(isUnit) || saysNoUnits(next, below));
  const lineCount = (row: SampleRow): number => row.cells.join().split('\n').length;
  const last = hasUnits ? next : header;
  return { separator, names: header.cells, dataLine: last.line + lineCount(last), data };
}

/** Whether a column has text below its first row, other than a repeated header with its units. */
function hasOtherText(rows: readonly SampleRow[], column: number): boolean {
  const texts = rows.filter(({ kinds }) => kinds[column] === 'text').map(({ cells }) => cells[column]);
  return new Set(texts).size > 2;
}

/** A dash stands for "no unit", unless the table also uses it for "no value". */
function saysNoUnits(row: SampleRow, rows: readonly SampleRow[]): boolean {
  const isDash = (cell: string): boolean => /^[-–—]+$/.test(cell);
  const isOnlyDashes = row.cells.length > 1 && row.cells.every((cell) => cell === '' || isDash(cell));
  return isOnlyDashes && !rows.some((other) => other !== row && other.cells.some(isDash));
}

const hasNumbers = (row: SampleRow): boolean => row.numbers > 0;

/** One line as a header, without the "# " that `numpy.savetxt` puts before it. */
function rowAt(text: string, line: number, separator: string): SampleRow {
  const splitter = new RowSplitter(separator);
  const isWhole = within(`line ${line}`, () => splitter.split(text.replace(/^#\s*(?=[\p{L}"])/u, ''), line));
  if (!isWhole) throw formatError(`line ${line}: expected a closing quote, got the end of the line`);
  return sampleRow(line, splitter.cells());
}

function commentedHeader(
  lines: readonly string[],
  firstLine: number,
  rows: readonly SampleRow[],
  separator: string,
): SampleRow | undefined {
  const data = rows.find(hasNumbers)!;
  const above = lines[data.line - firstLine - 1] ?? '';
  if (!/^#\s*\p{L}[^"]*$/u.test(above)) return undefined;
  const row = rowAt(above, data.line - 1, separator);
  return row.numbers === 0 && row.cells.length === data.cells.length ? row : undefined;
}

/** The separator that gives a header above numbers, or else the most numbers. */
function findSeparator(lines: readonly string[], firstLine: number, options: TableOptions): string {
  // Keras lets the user choose any character, and always starts with this column. "epoch: 1" is console text.
  const afterEpoch = /^epoch([^\w\s"])(?!\s*\d+\b)/.exec(lines[0] ?? '')?.slice(1) ?? [];
  const lone = lines.map((text) => text.trim()).filter((text) => kindOf(text) === 'number');
  const loneCount = lone.filter(
    (text) => !text.includes(' ') && (options.decimal === ',' || !text.includes(',')),
  ).length;
  let best = { separator: loneCount > 0 ? NO_SEPARATOR : '', score: 0 };
  for (const separator of new Set(['\t', ';', ',', '|', ...afterEpoch, ' '])) {
    if (!lines.some((text) => text.includes(separator))) continue;
    // A sentence with a number in it is no row.
    const isProse = (row: SampleRow): boolean =>
      separator === ' ' && hasNumbers(row) && row.numbers * 2 < row.cells.length;
    const rows = sampleRows(lines, firstLine, separator).filter((row) => row.cells.length > 1 && !isProse(row));
    const data = rows.filter(hasNumbers);
    const isNamed = rows.some((row, at) => !hasNumbers(row) && rows[at + 1]?.numbers && fitsAbove(row, rows[at + 1]));
    // Rows of numbers alone, right below as many names, are a table however many rows were cut down to one number.
    const [first] = data;
    const above = first && lines[first.line - firstLine - 1]?.replace(/^#\s*/, '').trim();
    const isPlain = separator === ' ' && first?.numbers === above?.split(/\s+/).length && /^\p{L}/u.test(above ?? '');
    if (isPlain && best.score === 0 && first.numbers === first.cells.length) return separator;
    if (data.length === 0 || (data.length <= loneCount && !(isNamed && data.length * 2 > loneCount))) continue;
    // Spaces also part the words of a text, so they need more in their favour.
    if (separator === ' ' && (loneCount > 1 || best.score >= 1 || (best.score > 0 && !isNamed))) continue;
    const numbers = data.reduce((sum, row) => sum + row.numbers, 0);
    const score = Number(isNamed) + numbers / (numbers + 1);
    if (score > best.score) best = { separator, score };
  }
  return best.separator || (['\t', ';'].find((separator) => lines[0]?.includes(separator)) ?? ',');
}

/** "0,5" under a single name is a decimal comma, or two columns under a title. */
function checkIsNotOneColumn(rows: readonly SampleRow[], separator: string): void {
  const start = rows.findIndex(hasNumbers);
  const isOneNumber = (row: SampleRow): boolean => row.cells.length <= 2 && kindOf(row.cells.join()) === 'number';
  if (separator !== ',' || start < 1 || !rows.slice(start).every(isOneNumber)) return;
  const pair = rows.slice(start).find((row) => row.cells[1]);
  if (!pair) return;
  throw formatError(
    `line ${pair.line}: ${describe(pair.cells.join())} could be one number or two; ` +
      `set ${theOption('decimal')} to "," for one, or ${theOption('separator')} to "," for two`,
  );
}

let latest: { readonly key: string; readonly layout: TableLayout } | undefined;

/** As `findLayout`, for the slices of a file, which all ask about the same lines. */
export function findLayoutOnce(lines: readonly string[], firstLine: number, options: TableReadingOptions): TableLayout {
  const { separator, decimal, header, hasTextRows } = options;
  const key = JSON.stringify([lines, firstLine, separator, decimal, header, hasTextRows]);
  if (latest?.key !== key) latest = { key, layout: findLayout(lines, firstLine, options) };
  return latest.layout;
}

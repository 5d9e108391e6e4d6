import { describe, formatError } from '../../core/checks/index.js';
import { cellValue } from './cell-value.js';
import { theOption } from './options.js';
import { namesPosition } from './positions.js';
import { countKind, type SampleRow } from './sample-rows.js';

const ROWS_COMPARED = 20;

/** The names in a row. A setting ("seed = 1") is none. */
const namesOf = ({ cells, kinds }: SampleRow): Set<string> =>
  new Set(cells.filter((cell, column) => kinds[column] === 'text' && !cell.includes(' = ')));

/** Whether `row` names every number of `data`, and has no more names than `data` has cells. */
export function fitsAbove(row: SampleRow, data: SampleRow): boolean {
  // A data frame's index, in the first column, has no name.
  const isNamed = (kind: string, column: number): boolean => kind !== 'number' || column === 0 || !!row.cells[column];
  return data.kinds.every(isNamed) && row.cells.slice(data.cells.length).every((cell) => cell === '');
}

/** Whether a row of text names the columns anew, as a resumed run does: it has at least half of the former names. */
export function repeatsNames(cells: readonly string[], former: readonly string[]): boolean {
  const names = new Set(cells.map((cell) => cell.toLowerCase()));
  const named = former.filter((name) => name !== '');
  return named.length > 0 && named.filter((name) => names.has(name.toLowerCase())).length * 2 >= named.length;
}

/** The row that names the columns, if one does. Titles, export details and group names may stand above it. */
export function findHeader(rows: readonly SampleRow[]): SampleRow | undefined {
  const candidates: { row: SampleRow; score: number }[] = [];
  let below: SampleRow | undefined;
  for (const row of [...rows].reverse()) {
    if (row.numbers > 0) {
      below = row;
      continue;
    }
    const names = namesOf(row).size;
    if (!below || names === 0) continue;
    const fits = fitsAbove(row, below);
    if (fits || names > 1) candidates.unshift({ row, score: fits ? names : 1 - 1 / names });
  }
  const topScore = Math.max(...candidates.map(({ score }) => score));
  const best = candidates.filter(({ score }) => score === topScore).map(({ row }) => row);
  const firstData = rows.find((row) => row.numbers > 0);
  const header = best.length > 0 ? chooseAmongEquals(best, rows) : undefined;
  if (!header) return firstData && headerWithNumbers(rows);
  // A resumed run may have added columns, so an earlier, narrower header counts too.
  const first = candidates.find(({ row }) => namesOf(row).size > 1 && repeatsNames(header.cells, row.cells))?.row;
  const chosen = first && first.line < header.line && !isDirectlyAbove(first, header, rows) ? first : header;
  // Whole rows of data above it are no title, so it is a fault in the data or a repeat.
  const above = rows.filter((row) => row.line < chosen.line && row.numbers > 0);
  const data = rows.find((row) => row.line > chosen.line && row.numbers > 0);
  const isLikeData = (row: SampleRow): boolean => row.kinds.join() === data?.kinds.join();
  if (above.some(isLikeData)) return findHeader(rows.filter((row) => row.line < chosen.line));
  return topScore < 1 ? (namedByText(rows.filter((row) => row.numbers > 0)) ?? chosen) : chosen;
}

const isDirectlyAbove = (upper: SampleRow, lower: SampleRow, rows: readonly SampleRow[]): boolean =>
  rows.every((row) => row.numbers === 0 || row.line < upper.line || row.line > lower.line);

/** Of rows that would all do, a gap sets a title apart, and the name of a position marks a header. */
function chooseAmongEquals(equals: readonly SampleRow[], rows: readonly SampleRow[]): SampleRow {
  const data = rows.find((row) => row.line > equals[0].line && row.numbers > 0)!;
  const stacked = equals.filter((row) => row.line < data.line);
  const positioned = stacked.find((row) => namesPosition(row.cells));
  const [upper, lower] = stacked.slice(-2);
  if (positioned || !lower) return positioned ?? upper;
  if (lower.line > upper.line + 1 || repeatsNames(lower.cells, upper.cells)) return lower;
  throw formatError(
    `line ${upper.line} or line ${lower.line} could name the columns; set ${theOption('header')} to one of them`,
  );
}

/** The first of these rows, if it has text above a column of numbers, as in "label,1,2,3". */
function namedByText([first, ...others]: readonly SampleRow[]): SampleRow | undefined {
  const below = others.slice(0, ROWS_COMPARED);
  const headsNumbers = (kind: string, column: number): boolean =>
    kind === 'text' && countKind(below, column, 'number') > countKind(below, column, 'text');
  if (!first.kinds.some(headsNumbers)) return undefined;
  // Otherwise it may be the first row of data, with a slip in it.
  const isName = (cell: string, column: number): boolean =>
    first.kinds[column] !== 'text' || /^[\p{L}_#](?!.*\s[-(]?\d)/u.test(cell);
  if (first.cells.every(isName) && numbersRise(first)) return first;
  throw namesOrData(first);
}

/** Where no row is all text, the first row is a header with numbers for names, or data. */
function headerWithNumbers(rows: readonly SampleRow[]): SampleRow | undefined {
  const data = rows.filter((row) => row.numbers > 0);
  const named = namedByText(data);
  const [first, ...others] = data;
  if (named || others.length === 0) return named;
  // A data frame without names is saved with 0, 1, 2… for them, after an empty cell if it has an index.
  const countsFrom = (start: number): boolean => first.cells.slice(start).every((cell, at) => cell === String(at));
  if (first.cells[0] === '' && countsFrom(1)) return first;
  const hasFractions = others[0].cells.some((cell) => /\d[.,]\d/.test(cell));
  const mayBeIndexes = countsFrom(0) && first.cells.length > (hasFractions ? 1 : 3);
  // As in "country,2019,2020": text that no other row has, beside whole numbers that rise.
  const hasOwnText = first.cells.some(
    (cell, column) =>
      first.kinds[column] === 'text' && !/\d/.test(cell) && others.every((row) => row.cells[column] !== cell),
  );
  const isFraction = (cell: string, column: number): boolean => first.kinds[column] === 'number' && cell.includes('.');
  const mayBeYears =
    hasOwnText &&
    numbersRise(first) &&
    first.numbers > 1 &&
    !(first.kinds[0] === 'number' && first.cells.some(isFraction));
  if (!mayBeIndexes && !mayBeYears && !mayBeAxis(first, others.slice(0, ROWS_COMPARED))) return undefined;
  throw namesOrData(first);
}

/** Wavelengths or years as names: numbers in order, above rows that are in no order or far smaller. */
function mayBeAxis(first: SampleRow, others: readonly SampleRow[]): boolean {
  const [axis, ...rows] = [first, ...others].map(({ cells }) =>
    cells.flatMap((cell) => cellValue(cell, '.') ?? cellValue(cell, ',') ?? []),
  );
  const isInOrder = (values: readonly number[]): boolean =>
    [1, -1].some((sign) => values.every((value, at) => at === 0 || sign * value > sign * values[at - 1]));
  if (axis.length < 3 || !isInOrder(axis)) return false;
  // Eight values are in order by chance once in 20,000 rows.
  if (axis.length >= 8 && !rows.some(isInOrder)) return true;
  const least = Math.min(axis[0], axis.at(-1)!);
  return rows.length > 1 && least >= 100 && rows.every((row) => row.every((value) => 2 * Math.abs(value) < least));
}

/** Numbers that serve as names count up, as years and indexes do. */
function numbersRise({ cells, kinds }: SampleRow): boolean {
  const numbers = cells.filter((cell, column) => kinds[column] === 'number' && /\d/.test(cell)).map(Number);
  return numbers.every((value, at) => Number.isInteger(value) && (at === 0 || value > numbers[at - 1]));
}

function namesOrData({ line, cells, numbers }: SampleRow): Error {
  const isTurned = numbers > 1 && numbers === cells.length - 1 && namesPosition([cells[0]]);
  const advice = isTurned ? ', or transpose the table if each row is a metric' : '';
  return formatError(
    `line ${line}: ${describe(cells.join(', '))} could be names or data; set ${theOption('header')} to ${line} or false${advice}`,
  );
}

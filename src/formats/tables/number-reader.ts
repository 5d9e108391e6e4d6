import { describe, formatError } from '../../core/checks/index.js';
import { cellValue, isMissing, type CellKind, type DecimalMark } from './cell-value.js';
import { theOption } from './options.js';

const [SPACE, PLUS, MINUS, POINT, ZERO, LOWER_E, CASE_BIT] = [32, 43, 45, 46, 48, 101, 32];
// Every power of ten that float64 holds exactly.
export const POWERS_OF_TEN = /* @__PURE__ */ Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Reads the cells of one table as numbers, and holds the whole table to one decimal mark. */
export class NumberReader {
  /** The value of the last cell that was a number. */
  value = NaN;
  /** Whether its spelling has no more to tell, as that of `true`, `007` or an integer past 2⁵³ has. */
  isPlain = false;
  /** Once a cell or an option has shown it. */
  mark: DecimalMark | undefined;
  private markCode = -1;
  /** The cell that showed the mark, unless an option gave it. */
  private evidence: string | undefined;

  constructor(
    private readonly separator: string,
    mark?: DecimalMark,
  ) {
    if (mark) this.settle(mark);
  }

  /** Looks ahead for a cell that shows the mark. Returns false if there is none, and some cell depends on it. */
  learn(cells: readonly string[]): boolean {
    let dependsOnMark = false;
    for (const cell of cells) {
      if (this.mark) return true;
      if (!/[.,]/.test(cell)) continue;
      const [asPoint, asComma] = [cellValue(cell, '.'), cellValue(cell, ',')];
      if (Object.is(asPoint, asComma)) continue;
      if (asPoint === undefined) this.settle(',', cell);
      else if (asComma === undefined || (this.separator === ',' && !cell.includes(','))) this.settle('.', cell);
      else dependsOnMark ||= !this.presumesPoint(cell);
    }
    return this.mark !== undefined || !dependsOnMark;
  }

  /** Reads `text` from `start` to `end`. Plain numbers are read in place, which is most of the speed of a table. */
  read(text: string, start: number, end: number): CellKind {
    let at = start;
    while (at < end && text.charCodeAt(at) === SPACE) at++;
    if (at === end) return 'missing';
    const isNegative = text.charCodeAt(at) === MINUS;
    if (isNegative) at++;
    const first = at;
    let digits = 0;
    let markAt = -1;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
      else if (code === this.markCode && markAt < 0) markAt = at;
      else break;
    }
    if (at - first === (markAt < 0 ? 0 : 1)) return this.readUnusual(text.slice(start, end));
    let power = markAt < 0 ? 0 : markAt + 1 - at;
    if (at < end) {
      const exponent = readExponent(text, at, end);
      if (Number.isNaN(exponent)) return this.readUnusual(text.slice(start, end));
      power += exponent;
    }
    let size: number;
    if (digits <= Number.MAX_SAFE_INTEGER && power >= -22 && power <= 22) {
      // Both operands are exact, so the one rounding gives the nearest float64 (Clinger, 1990).
      size = power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];
    } else {
      const spelling = text.slice(first, end);
      size = Number(this.markCode === POINT ? spelling : spelling.replace(',', '.'));
    }
    this.value = isNegative ? -size : size;
    this.isPlain =
      markAt >= 0 || (digits <= Number.MAX_SAFE_INTEGER && (at === first + 1 || text.charCodeAt(first) !== ZERO));
    return 'number';
  }

  private readUnusual(padded: string): CellKind {
    const cell = padded.trim();
    this.isPlain = false;
    if (isMissing(cell)) return 'missing';
    if (!this.learn([cell])) {
      throw formatError(
        `${describe(cell)} is ${cellValue(cell, '.')} with a decimal point and ${cellValue(cell, ',')} with a ` +
          `decimal comma; set ${theOption('decimal')} to "." or ","`,
      );
    }
    if (!this.mark && !Object.is(cellValue(cell, '.'), cellValue(cell, ','))) this.settle('.', cell);
    const value = cellValue(cell, this.mark ?? '.');
    if (value !== undefined) {
      this.value = value;
      return 'number';
    }
    if (this.evidence !== undefined && cellValue(cell, this.mark === '.' ? ',' : '.') !== undefined) {
      throw formatError(
        `expected one decimal mark, got ${describe(cell)} as well as ${describe(this.evidence)}; ` +
          `set ${theOption('decimal')} to "." or ","`,
      );
    }
    return 'text';
  }

  /** Semicolons are the sign of a locale where 1.234 may be over a thousand. Elsewhere it takes other evidence. */
  private presumesPoint(cell: string): boolean {
    return this.separator !== ';' && !cell.includes(',');
  }

  private settle(mark: DecimalMark, evidence?: string): void {
    this.mark = mark;
    this.markCode = mark.charCodeAt(0);
    this.evidence = evidence;
  }
}

/** The exponent that `text` spells from `start` to `end`, as in "e-04", or NaN. */
function readExponent(text: string, start: number, end: number): number {
  if ((text.charCodeAt(start) | CASE_BIT) !== LOWER_E || start + 1 === end) return NaN;
  const sign = text.charCodeAt(start + 1);
  const first = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  let exponent = first < end ? 0 : NaN;
  for (let at = first; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}

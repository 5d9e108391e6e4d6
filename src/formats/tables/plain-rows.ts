// The hot path of a table of numbers. It reads bytes, and makes no string for a line, which is most of its speed.
import type { CellKind } from './cell-value.js';
import { POWERS_OF_TEN, type NumberReader } from './number-reader.js';

const [LINE_FEED, RETURN, SPACE, QUOTE, MINUS, ZERO, TILDE] = [10, 13, 32, 34, 45, 48, 126];

/** What `TableReader` knows, where its next line may be read as a plain row. */
export interface PlainLayout {
  readonly separator: string;
  readonly numbers: NumberReader;
}

/** Where plain rows go. */
export interface PlainTarget {
  /** The place of each of the table's columns in a row of the target, or -1. */
  readonly slots: Int32Array;
  readonly width: number;
  rows: number;
  /** The row-major values, with room for one more row. */
  makeRoom(): Float64Array;
}

const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 <= 9;
const ascii = /* @__PURE__ */ new TextDecoder();

/**
 * Reads rows from `start` until one is not plain, and gives the place of that one, which is left to the general reader.
 * A plain row is ASCII with no quote, starts as a number does, has all of its cells and its line end, and has numbers
 * and no text in the columns that are taken. So it is no remark, header or total, and no fault.
 */
export function readPlainRows(bytes: Uint8Array, start: number, layout: PlainLayout, target: PlainTarget): number {
  const { slots, width } = target;
  const separator = layout.separator.charCodeAt(0);
  const mark = layout.numbers.mark?.charCodeAt(0) ?? -1;
  const last = bytes.lastIndexOf(LINE_FEED);
  let text: string | undefined;
  let rowStart = start;
  while (rowStart < last && (bytes[rowStart] === MINUS || isDigit(bytes[rowStart]))) {
    const data = target.makeRoom();
    const offset = target.rows * width;
    let at = rowStart;
    let hasNumber = false;
    for (let column = 0; column < slots.length; column++) {
      const cellStart = at;
      const sign = Number(bytes[at] === MINUS);
      at += sign;
      let digits = 0;
      let byte = bytes[at];
      for (; isDigit(byte); byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
      const hasWholePart = at > cellStart + sign;
      let decimals = 0;
      if (byte === mark) {
        for (byte = bytes[++at]; isDigit(byte); byte = bytes[++at], decimals++) digits = digits * 10 + (byte - ZERO);
      }
      const numberEnd = at;
      for (; byte !== separator && byte >= SPACE && byte <= TILDE && byte !== QUOTE; byte = bytes[++at]);
      const cellEnd = at;
      if (column < slots.length - 1) {
        if (byte !== separator) return rowStart;
      } else if (bytes[byte === RETURN ? ++at : at] !== LINE_FEED) return rowStart;
      at++;

      const slot = slots[column];
      if (slot < 0) continue;
      if (hasWholePart && cellEnd === numberEnd && digits <= Number.MAX_SAFE_INTEGER && decimals <= 22) {
        // Exact as in `NumberReader`. A sign is as often there as not, so a branch for it would be slow.
        data[offset + slot] = ((1 - 2 * sign) * digits) / POWERS_OF_TEN[decimals];
        hasNumber = true;
      } else if (cellEnd === cellStart) {
        data[offset + slot] = NaN;
      } else {
        // All that has been passed is ASCII, so its characters stand where its bytes do.
        text ??= ascii.decode(bytes.subarray(start));
        const kind = kindOrText(layout.numbers, text, cellStart - start, cellEnd - start);
        if (kind === 'text') return rowStart;
        data[offset + slot] = kind === 'number' ? layout.numbers.value : NaN;
        hasNumber ||= kind === 'number';
      }
    }
    if (!hasNumber) break;
    target.rows++;
    rowStart = at;
  }
  return rowStart;
}

/** Gives `'text'` also for a cell that the general reader must judge. */
function kindOrText(numbers: NumberReader, text: string, start: number, end: number): CellKind {
  if (!numbers.mark && /[.,]/.test(text.slice(start, end))) return 'text';
  try {
    return numbers.read(text, start, end);
  } catch {
    // The general reader meets the same fault, and knows its line.
    return 'text';
  }
}

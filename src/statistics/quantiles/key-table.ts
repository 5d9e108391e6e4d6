// `keyOf` without a logarithm, which makes long batches 9 times as fast: a value's top bits pick a cell, which is so
// narrow that at most one bin ends in it.
import { highWordOf } from '../bins/index.js';
import { keyOf, upperEdgeOf } from './keys.js';

/** Nearer than this to the end of a bin, only `keyOf` itself can say how its rounding falls. */
const DOUBT = 1e-11;
const MOST_FRACTION_BITS = 10;
const KEPT_TABLES = 4;

export class KeyTable {
  /** How far the high word of a value without its sign is shifted to give its cell. */
  readonly shift: number;
  /** For each cell, the key of its least value and the high word of that bin's end. 0 until `learn` has met it. */
  readonly cells: Int32Array;
  /** The weight of each key of one feature, at `zero + key`. It is all 0 between uses. */
  readonly weights: Float64Array;
  readonly zero: number;

  constructor(
    readonly width: number,
    fractionBits: number,
  ) {
    this.shift = 20 - fractionBits;
    this.cells = new Int32Array(2 * (2048 << fractionBits));
    this.zero = keyOf(Number.MAX_VALUE, width) + 1;
    this.weights = new Float64Array(2 * this.zero + 1);
  }

  /** Fills in the cell of the value whose high word this is. */
  learn(high: number): void {
    const { width, shift } = this;
    const cell = (high & 0x7fffffff) >> shift;
    const exponent = (cell >> (20 - shift)) - 1023;
    // Subnormal cells are wide, and the last edges overflow.
    if (this.cells[2 * cell] !== 0 || Math.abs(exponent) >= 900) return;
    const cells = 2 ** (20 - shift);
    const least = 2 ** exponent * (1 + (cell % cells) / cells);
    const key = keyOf(least, width);
    const edge = upperEdgeOf(key, width);
    if (highWordOf(edge * (1 - DOUBT)) !== highWordOf(edge * (1 + DOUBT))) return;
    this.cells[2 * cell] = key;
    this.cells[2 * cell + 1] = highWordOf(edge);
  }
}

const tables: KeyTable[] = [];

/** `undefined` for bins too fine for a table. Its memory is only touched where values fall. */
export function keyTableFor(width: number): KeyTable | undefined {
  const fractionBits = Math.max(0, Math.ceil(-Math.log2(width * 0.99)));
  if (fractionBits > MOST_FRACTION_BITS) return undefined;
  const known = tables.find((table) => table.width === width);
  if (known !== undefined) return known;
  tables.unshift(new KeyTable(width, fractionBits));
  tables.splice(KEPT_TABLES);
  return tables[0];
}

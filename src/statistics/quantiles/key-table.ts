// `keyOf` without a logarithm: a value's top bits pick a cell, which is so narrow that at most one bin ends in it.
import { keyOf, upperEdgeOf } from './keys.js';

/** Nearer than this to the end of a bin, only `keyOf` itself can say how its rounding falls. */
const DOUBT = 1e-11;
const MOST_FRACTION_BITS = 10;
const KEPT_TABLES = 4;

export class KeyTable {
  /** How far the high word of a value without its sign is shifted to give its cell. */
  readonly shift: number;
  /** The key of the least value in each cell, or 0 until it is first needed. */
  readonly keys: Int32Array;
  /** Where the bin of that key ends. */
  readonly edges: Float64Array;
  /** The weight of each key of one feature, at `zero + key`. It is all 0 between uses. */
  readonly weights: Float64Array;
  readonly zero: number;

  constructor(
    readonly width: number,
    fractionBits: number,
  ) {
    this.shift = 20 - fractionBits;
    this.keys = new Int32Array(2048 << fractionBits);
    this.edges = new Float64Array(this.keys.length);
    this.zero = keyOf(Number.MAX_VALUE, width) + 1;
    this.weights = new Float64Array(2 * this.zero + 1);
  }

  /** The key of a finite size above 0, whose high word is `high`. */
  keyOfSize(size: number, high: number): number {
    const cell = high >> this.shift;
    const key = this.keys[cell];
    const edge = this.edges[cell];
    return key !== 0 && Math.abs(size - edge) > edge * DOUBT ? key + +(size > edge) : this.learn(size, cell);
  }

  private learn(size: number, cell: number): number {
    const { width, shift } = this;
    const exponent = (cell >> (20 - shift)) - 1023;
    // Subnormal cells are wide, and the last edges overflow.
    if (this.keys[cell] === 0 && Math.abs(exponent) < 900) {
      const cells = 2 ** (20 - shift);
      const least = 2 ** exponent * (1 + (cell % cells) / cells);
      this.keys[cell] = keyOf(least, width);
      this.edges[cell] = upperEdgeOf(this.keys[cell], width);
    }
    return keyOf(size, width);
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

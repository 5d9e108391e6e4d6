import type { Tile } from '../../core/tensor/index.js';

/** More cells than bins make a right guess likely for uneven edges too. */
const CELLS_PER_BIN = 8;
const MOST_CELLS = 1 << 16;

/** Finds a value's bin: by a guess from a product, which is then checked against the edges themselves. */
export class BinFinder {
  private readonly bins: number;
  private readonly origin: number;
  private readonly cellsPerUnit: number;
  /** The bin at the middle of each of some equal cells between the finite edges. */
  private readonly guesses: Int32Array;

  constructor(private readonly edges: Float64Array) {
    this.bins = edges.length - 1;
    const finite = edges.filter(Number.isFinite);
    const cells = Math.min(MOST_CELLS, Math.max(1, finite.length - 1) * CELLS_PER_BIN);
    this.origin = finite[0];
    this.cellsPerUnit = cells / (finite.at(-1)! - this.origin);
    this.guesses = new Int32Array(cells).map((_, cell) => this.search(this.origin + (cell + 0.5) / this.cellsPerUnit));
  }

  /** −1 for a value that is outside the edges, or NaN. */
  find(value: number): number {
    return value >= this.edges[0] && value <= this.edges[this.bins] ? this.search(value) : -1;
  }

  /**
   * Adds the weight of every `step`th value from `start` on to its bin in `table`, and to `table[countAt]`.
   * It stops at the first wrong guess, as a call would slow the loop, and gives its index. With `find`, a batch takes 3 times
   * as long or more.
   */
  addGuessed(tile: Tile, start: number, step: number, table: Float64Array, binsAt: number, countAt: number): number {
    const { values, weights } = tile;
    const { edges, guesses, origin, cellsPerUnit } = this;
    const end = (tile.rows * step) | 0;
    let count = table[countAt];
    let index = start | 0;
    for (; index < end; index = (index + step) | 0) {
      const value = values[index];
      const weight = weights[index];
      // Any cell will do for a value that is outside them all.
      const cell = ((value - origin) * cellsPerUnit) | 0;
      const bin = cell >= 0 && cell < guesses.length ? guesses[cell] : 0;
      if (value >= edges[bin] && value < edges[(bin + 1) | 0]) table[(binsAt + bin) | 0] += weight;
      else if (weight !== 0) break;
      count += weight;
    }
    table[countAt] = count;
    return index;
  }

  private search(value: number): number {
    let low = 0;
    for (let high = this.bins; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (value < this.edges[middle]) high = middle;
      else low = middle;
    }
    return low;
  }
}

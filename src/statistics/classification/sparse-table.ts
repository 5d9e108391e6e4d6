/** The cells of a table that hold any weight, by ascending index. */
export interface FilledCells {
  readonly indexes: Float64Array;
  readonly weights: Float64Array;
}

/** An entry of a `Map` takes the room of about this many cells of an array. */
const CELLS_PER_ENTRY = 8;

/**
 * A table of weights whose memory follows the cells in use, up to that of a plain array. A window holds one for each
 * input, which fills a few cells of what may be a million. Once it is an array, labels are counted 2.5 times as fast.
 */
export class SparseTable {
  private cells: Map<number, number> | Float64Array;

  constructor(private readonly size: number) {
    this.cells = size <= 4 * CELLS_PER_ENTRY ? new Float64Array(size) : new Map();
  }

  add(index: number, weight: number): void {
    const { cells, size } = this;
    if (cells instanceof Float64Array) {
      cells[index] += weight;
      return;
    }
    cells.set(index, (cells.get(index) ?? 0) + weight);
    if (cells.size * CELLS_PER_ENTRY < size) return;
    const array = (this.cells = new Float64Array(size));
    cells.forEach((total, filled) => (array[filled] = total));
  }

  merge(other: SparseTable): void {
    other.forEachFilled((weight, index) => this.add(index, weight));
  }

  scale(factor: number): void {
    const { cells } = this;
    if (cells instanceof Float64Array) for (let index = 0; index < cells.length; index++) cells[index] *= factor;
    else cells.forEach((weight, index) => cells.set(index, weight * factor));
  }

  filled(): FilledCells {
    const { cells } = this;
    const found: number[] = [];
    this.forEachFilled((_, index) => found.push(index));
    const indexes = new Float64Array(found);
    if (cells instanceof Float64Array) return { indexes, weights: indexes.map((index) => cells[index]) };
    return { indexes: indexes.sort(), weights: indexes.map((index) => cells.get(index)!) };
  }

  private forEachFilled(visit: (weight: number, index: number) => void): void {
    const { cells } = this;
    if (cells instanceof Float64Array) {
      for (let index = 0; index < cells.length; index++) if (cells[index] > 0) visit(cells[index], index);
    } else {
      for (const [index, weight] of cells) if (weight > 0) visit(weight, index);
    }
  }
}

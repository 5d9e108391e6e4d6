// The means of whole tensors, element by element, where each has the same weight. There are no forms in JavaScript:
// without WebAssembly, the means take their general path.
import { fitsFloat32, gather, type View } from '../tensor/index.js';
import * as binary from './generated/binary.js';
import { Part, Size } from './memory-map.js';
import { RowMemory, type RowSpace } from './row-memory.js';
import { workspaceFor } from './workspace.js';

/** In elements, each of which may have two words. */
const TILE = Size.Tile / 2;

/** Whether the kernels of this file can take rows of so many elements. */
export const hasMeanKernels = (elements: number): boolean =>
  workspaceFor(elements).simdFor(binary.smoothRow) !== undefined;

/** Copies some values to the tile, and then a 0 to fill the last pair. Gives 1 if they are float32 there. */
function loadValues({ narrow, wide }: RowSpace, values: View, start: number, count: number): number {
  const isNarrow = fitsFloat32(values.data);
  const tile = isNarrow ? narrow.subarray(2 * Part.Values) : wide.subarray(Part.Values);
  gather(values, start, count, tile);
  tile[count] = 0;
  return Number(isNarrow);
}

/**
 * Adds `values` to means of two words that had the weight `before`, and tells how many it moved. It goes 8 at a time, and stops
 * short of a value that is huge or not finite.
 */
export function smoothRow(
  memory: RowMemory,
  means: Float64Array,
  lows: Float64Array,
  values: View,
  before: number,
): number {
  const kernel = memory.workspace.simdFor(binary.smoothRow)!;
  for (let start = 0; start < means.length; start += TILE) {
    const count = Math.min(TILE, means.length - start);
    const isNarrow = loadValues(memory.workspace, values, start, count);
    const meansAt = memory.load(means, start, count, Part.Weights);
    const moved = kernel(count, meansAt, memory.load(lows, start, count, Part.Mask), before, isNarrow);
    memory.store(means, start, moved, Part.Weights);
    memory.store(lows, start, moved, Part.Mask);
    if (moved < count) return start + moved;
  }
  return means.length;
}

/** Numbered rows of sums, which start at 0. With two `words`, each pair of sums is followed by its low words. */
export class SumRows {
  private readonly memory: RowMemory;
  private readonly rows: Float64Array[] = [];
  /** The elements, rounded up to whole pairs. */
  private readonly width: number;

  constructor(
    rows: number,
    private readonly elements: number,
    readonly words: 1 | 2,
  ) {
    this.width = elements + (elements & 1);
    this.memory = new RowMemory(rows, this.width * words);
  }

  clear(row: number): void {
    this.rows[row]?.fill(0);
  }

  /** Writes `values` over a row, and tells whether all are ordinary: finite, and too small for a sum to overflow. */
  set(row: number, values: View): boolean {
    const { memory, words, elements } = this;
    const kernel = memory.workspace.simdFor(binary.startSums)!;
    const sums = this.rowAt(row);
    let areOrdinary = true;
    this.forEachTile((start, count) => {
      const isNarrow = loadValues(memory.workspace, values, start, Math.min(count, elements - start));
      if (!kernel(count, memory.addressOf(sums, start * words, Part.Weights), isNarrow, words)) areOrdinary = false;
      memory.store(sums, start * words, count * words, Part.Weights);
    });
    return areOrdinary;
  }

  add(row: number, addedRow: number): void {
    const { memory, words } = this;
    const kernel = memory.workspace.simdFor(binary.addSums)!;
    const [sums, added] = [this.rowAt(row), this.rowAt(addedRow)];
    this.forEachTile((start, count) => {
      const sumsAt = memory.load(sums, start * words, count * words, Part.Weights);
      kernel(count, sumsAt, memory.load(added, start * words, count * words, Part.Mask), words);
      memory.store(sums, start * words, count * words, Part.Weights);
    });
  }

  /** Writes the sum of two rows, divided by a whole number, to `out`. */
  divide(row: number, otherRow: number, divisor: number, out: Float64Array): void {
    const { memory, words, elements } = this;
    const { simdFor, wide } = memory.workspace;
    const kernel = simdFor(binary.divideSums)!;
    const [sums, others] = [this.rowAt(row), this.rowAt(otherRow)];
    this.forEachTile((start, count) => {
      const sumsAt = memory.load(sums, start * words, count * words, Part.Weights);
      kernel(count, sumsAt, memory.load(others, start * words, count * words, Part.Mask), divisor, words);
      out.set(wide.subarray(Part.Values, Part.Values + Math.min(count, elements - start)), start);
    });
  }

  private rowAt(row: number): Float64Array {
    return (this.rows[row] ??= this.memory.allocate(this.width * this.words));
  }

  private forEachTile(visit: (start: number, count: number) => void): void {
    for (let start = 0; start < this.width; start += TILE) visit(start, Math.min(TILE, this.width - start));
  }
}

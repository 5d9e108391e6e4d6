import { fitsFloat32, type TensorBatch, type View } from '../tensor/index.js';
import * as binary from './generated/binary.js';
import { Flag, Part, Size, Sums } from './memory-map.js';
import { sumColumn, sumWeightedColumn } from './sum-columns.js';
import { Tiling, type Box } from './tiling.js';
import { slotOf, type Kernel } from './workspace.js';

/** The tiling of a batch that is not empty, with its weights and mask. */
export class BatchTiling extends Tiling {
  /** What the batch is like, but for its skipping. */
  readonly flags: number;
  private readonly values: View;
  private readonly weights: View | undefined;
  private readonly mask: View | undefined;

  constructor({ values, featureAxes, weights, mask }: TensorBatch) {
    super(values, featureAxes);
    this.values = this.arrange(values);
    this.weights = weights && this.arrange(weights);
    this.mask = mask && this.arrange(mask);
    // JavaScript is 3 times as fast on values that `set` has already widened.
    const isNarrow = fitsFloat32(values.data) && this.workspace.simdFor(binary.sum) !== undefined;
    this.flags = (isNarrow ? Flag.Narrow : 0) | (weights ? Flag.Weighted : 0) | (mask ? Flag.Masked : 0);
  }

  /** Makes the slots of a block those of sums over nothing. */
  clearSlots({ features }: Box): void {
    const groups = Math.ceil((this.fold * features * this.lanes) / 4);
    this.workspace.wide.copyWithin(Part.Slots, Part.Blank, Part.Blank + groups * Size.Group);
  }

  /** Loads a block, tile after tile, and leaves the `Sums` of each of its features in the slot that has its number. */
  sum(block: Box, flags: number, kernel = this.kernelFor(flags)): void {
    const scalar = flags === 0 ? sumColumn : sumWeightedColumn;
    this.forEachTile(block, (tile) => {
      this.load(this.values, tile, Part.Values, flags);
      if (this.weights) this.load(this.weights, tile, Part.Weights);
      if (this.mask) this.load(this.mask, tile, Part.Mask);
      this.run(block, tile, kernel, scalar, flags);
    });
    if (this.fold * this.lanes > 1) this.poolColumns(block);
  }

  private kernelFor(flags: number): Kernel | undefined {
    return this.workspace.simdFor(flags & Flag.Higher ? binary.sumHigher : binary.sum, flags & ~Flag.Higher);
  }

  private poolColumns({ features }: Box): void {
    const { fold, lanes, workspace } = this;
    const { wide } = workspace;
    for (let feature = 0; feature < features; feature++) {
      let weight = 0;
      let sum = 0;
      let squares = 0;
      let cubes = 0;
      let fourths = 0;
      let skipped = 0;
      let small = 0;
      let min = Infinity;
      let max = -Infinity;
      for (let first = feature * lanes; first < fold * features * lanes; first += features * lanes) {
        for (let column = first; column < first + lanes; column++) {
          const slot = slotOf(column);
          weight += wide[slot + Sums.Weight];
          sum += wide[slot + Sums.Deviations];
          squares += wide[slot + Sums.Squares];
          cubes += wide[slot + Sums.Cubes];
          fourths += wide[slot + Sums.Fourths];
          skipped += wide[slot + Sums.Skipped];
          small += wide[slot + Sums.Small];
          if (wide[slot + Sums.Min] < min) min = wide[slot + Sums.Min];
          if (wide[slot + Sums.Max] > max) max = wide[slot + Sums.Max];
        }
      }
      const slot = slotOf(feature);
      wide[slot + Sums.Shift] = wide[slotOf(feature * lanes) + Sums.Shift];
      wide[slot + Sums.Weight] = weight;
      wide[slot + Sums.Deviations] = sum;
      wide[slot + Sums.Squares] = squares;
      wide[slot + Sums.Cubes] = cubes;
      wide[slot + Sums.Fourths] = fourths;
      wide[slot + Sums.Skipped] = skipped;
      wide[slot + Sums.Small] = small;
      wide[slot + Sums.Min] = min;
      wide[slot + Sums.Max] = max;
    }
  }
}

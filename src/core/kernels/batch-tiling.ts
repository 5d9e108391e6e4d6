import { fitsFloat32, type Batch, type View } from '../tensor/index.js';
import { Flag, Part, Size } from './memory-map.js';
import { Tiling, type Box } from './tiling.js';

/** The tiling of a batch that is not empty, with its weights and mask. */
export class BatchTiling extends Tiling {
  /** What the batch is like, but for its skipping. */
  readonly flags: number;
  private readonly values: View;
  private readonly weights: View | undefined;
  private readonly mask: View | undefined;

  constructor({ values, featureAxes, weights, mask }: Batch) {
    super(values, featureAxes);
    this.values = this.arrange(values);
    this.weights = weights && this.arrange(weights);
    this.mask = mask && this.arrange(mask);
    this.flags =
      (fitsFloat32(values.data) ? Flag.Narrow : 0) | (weights ? Flag.Weighted : 0) | (mask ? Flag.Masked : 0);
  }

  /** Makes the slots of a block those of sums over nothing. */
  clearSlots({ features }: Box): void {
    const groups = Math.ceil((this.fold * features * this.lanes) / 4);
    this.workspace.wide.copyWithin(Part.Slots, Part.Blank, Part.Blank + groups * Size.Group);
  }

  loadBatch(tile: Box, flags: number): void {
    this.load(this.values, tile, Part.Values, flags);
    if (this.weights) this.load(this.weights, tile, Part.Weights);
    if (this.mask) this.load(this.mask, tile, Part.Mask);
  }
}

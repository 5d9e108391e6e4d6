// A batch of samples that are no numbers, such as labels or the rows of a table.
import { readWeights, takeRows, toFloat64, type View } from '../tensor/index.js';

/** Samples with their weights and mask, which are laid out as those of a `TensorBatch` of rank 1. */
export interface SampleList<Sample> {
  readonly samples: ArrayLike<Sample>;
  readonly weights: View | undefined;
  readonly mask: View | undefined;
}

export function readSampleList<Sample>(samples: ArrayLike<Sample>, weight: unknown, mask: unknown): SampleList<Sample> {
  return {
    samples,
    weights: weight === undefined ? undefined : readWeights('weight', weight, [samples.length], []),
    mask: mask === undefined ? undefined : readWeights('mask', mask, [samples.length], []),
  };
}

export function takeSamples<Sample>(list: SampleList<Sample>, rows: readonly number[]): SampleList<Sample> {
  const { samples, weights, mask } = list;
  return {
    samples: rows.map((row) => samples[row]),
    weights: weights && takeRows(weights, rows),
    mask: mask && takeRows(mask, rows),
  };
}

/** The weight of each sample, which is 0 where it is masked; `undefined` if each counts once. */
export function sampleWeights({ weights, mask }: SampleList<unknown>): Float64Array | undefined {
  const given = weights && toFloat64(weights);
  return mask === undefined ? given : toFloat64(mask).map((kept, row) => (kept === 0 ? 0 : (given?.[row] ?? 1)));
}

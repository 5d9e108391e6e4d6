import { rangeError } from '../checks/index.js';
import { forEachTile, type Batch } from '../tensor/index.js';

/** What `nonFinite: 'error'` throws. */
export function nonFiniteError(value: number, feature?: number): Error {
  const place = feature === undefined ? '' : ` in feature ${feature}`;
  return rangeError(`expected finite values, got ${value}${place}; to leave it out, set nonFinite: 'skip'`);
}

/** Throws for the first value of the batch that counts and is not finite. */
export function refuseNonFinite(batch: Batch): void {
  const { features, featureAxes } = batch;
  forEachTile({ ...batch, skipNonFinite: false }, ({ rows, values, weights }) => {
    for (let index = 0; index < rows * features; index++) {
      if (weights[index] === 0 || Number.isFinite(values[index])) continue;
      throw nonFiniteError(values[index], featureAxes.length === 0 ? undefined : index % features);
    }
  });
}

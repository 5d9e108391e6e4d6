import { rangeError } from '../checks/index.js';
import { isSurelyFinite } from '../kernels/index.js';
import { forEachTile, type Batch } from '../tensor/index.js';
import { featureLabel } from './names.js';

/** Throws for the first value of the batch that counts and is not finite. */
export function refuseNonFinite(batch: Batch, names: readonly string[] | undefined): void {
  if (isSurelyFinite(batch.values)) return;
  const { features, featureAxes } = batch;
  forEachTile({ ...batch, skipNonFinite: false }, ({ rows, values, weights }) => {
    for (let index = 0; index < rows * features; index++) {
      if (weights[index] === 0 || Number.isFinite(values[index])) continue;
      const place = featureAxes.length === 0 ? '' : ` in ${featureLabel(index % features, names)}`;
      throw rangeError(`expected finite values, got ${values[index]}${place}; to leave it out, set nonFinite: 'skip'`);
    }
  });
}

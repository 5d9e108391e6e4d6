import { sizeOf } from '../../core/tensor/index.js';
import {
  checkStored,
  flatValues,
  storedField,
  storedSetting,
  storedWeights,
  type Kind,
} from '../../core/engine/index.js';
import { binsOf, snapshotSketch, type Sketch } from './snapshot.js';
import type { Quantiles } from './types.js';
import { quantileStatistic, sketchRules } from './statistic.js';
import { quantilesColumns } from './columns.js';

function checkBins({ weighted, counts, min, max, bins: { sizes, keys, weights } }: Sketch): void {
  let index = 0;
  sizes.forEach((size, feature) => {
    checkStored(Number.isInteger(size), 'binsPerFeature', 'whole numbers', size);
    let total = 0;
    for (const start = index; index < start + size; index++) {
      const key = keys[index];
      const rises = index === start || key > keys[index - 1];
      checkStored(rises && key === Math.round(key), 'binKeys', 'rising whole numbers', key);
      checkStored(weights[index] > 0, 'binWeights', 'above 0', weights[index]);
      total += weights[index];
    }
    const count = counts[feature];
    checkStored(!(min[feature] > max[feature]), 'min', 'at most "max"', min[feature]);
    checkStored(weighted || Number.isInteger(count), 'counts', 'whole numbers, as "weighted" is 0', count);
    // A NaN is counted but has no bin, and the two sums round differently.
    const excess = Number.isNaN(min[feature]) ? total - count : Math.abs(total - count);
    checkStored(!(excess > 1e-6 * count + 1e-300), 'counts', `the sum of "binWeights", ${total}`, count);
  });
}

export const quantilesKind: Kind<Quantiles> = {
  name: 'quantiles',
  columns: quantilesColumns,
  statisticOf: (snapshot) => quantileStatistic(snapshot),

  pack(snapshot) {
    const { sizes, keys, weights } = binsOf(snapshot);
    return {
      relativeError: Float64Array.of(snapshot.relativeError),
      maxBins: Float64Array.of(snapshot.maxBins),
      weighted: Float64Array.of(Number(snapshot.weighted)),
      counts: flatValues(snapshot.counts),
      min: flatValues(snapshot.min),
      max: flatValues(snapshot.max),
      binsPerFeature: sizes.slice(),
      binKeys: keys.slice(),
      binWeights: weights.slice(),
    };
  },

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const relativeError = storedSetting(fields, 'relativeError', sketchRules.relativeError);
    const maxBins = storedSetting(fields, 'maxBins', sketchRules.maxBins);
    const [weighted] = storedField(fields, 'weighted', 1);
    checkStored(weighted === 0 || weighted === 1, 'weighted', '0 or 1', weighted);
    const sizes = storedWeights(fields, 'binsPerFeature', features);
    const length = sizes.reduce((sum, size) => sum + size, 0);
    const sketch: Sketch = {
      skipped,
      weighted: weighted === 1,
      counts: storedWeights(fields, 'counts', features),
      min: storedField(fields, 'min', features),
      max: storedField(fields, 'max', features),
      bins: {
        sizes,
        keys: storedField(fields, 'binKeys', length),
        weights: storedWeights(fields, 'binWeights', length),
      },
      recent: null,
    };
    checkBins(sketch);
    return snapshotSketch(sketch, { relativeError, maxBins }, layout);
  },
};

import { formatError } from '../../core/checks/index.js';
import { concat, sizeOf } from '../../core/tensor/index.js';
import { flatValues, storedField, storedWeights, type Kind } from '../../core/engine/index.js';
import { assembleCovariance, pairsOf } from './snapshot.js';
import type { Covariance } from './types.js';
import { covarianceStatistic } from './statistic.js';
import { covarianceColumns } from './columns.js';

/** The stored name and the length of each part of `exact`. */
const exactParts = (features: number): [name: string, length: number][] => [
  ['countLow', 1],
  ['meanLow', features],
  ['products', pairsOf(features)],
  ['productsLow', pairsOf(features)],
];

export const covarianceKind: Kind<Covariance> = {
  name: 'covariance',
  columns: covarianceColumns,
  statisticOf: () => covarianceStatistic(),

  pack(snapshot) {
    const fields: Record<string, Float64Array> = {
      count: Float64Array.of(snapshot.count),
      mean: flatValues(snapshot.mean),
      covariance: flatValues(snapshot.covariance),
    };
    const exact = new Float64Array(snapshot.exact);
    let start = 0;
    for (const [name, length] of exactParts(fields.mean.length))
      fields[name] = exact.subarray(start, (start += length));
    return fields;
  },

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const [count] = storedWeights(fields, 'count', 1);
    const mean = storedField(fields, 'mean', features);
    const covariance = storedField(fields, 'covariance', features * features);
    const parts = exactParts(features).map(([name, length]) => storedField(fields, name, length));
    for (let feature = 0; feature < features; feature++) {
      if (covariance[feature * (features + 1)] < 0 || fields.products[pairsOf(feature + 1) - 1] < 0) {
        throw formatError(
          `expected no negative variance in "covariance" or "products", got one for feature ${feature}`,
        );
      }
    }
    return assembleCovariance({ count, mean, covariance, exact: concat(Float64Array, parts) }, layout, skipped);
  },
};

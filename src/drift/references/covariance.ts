import { flatValues } from '../../core/engine/index.js';
import type { TensorBatch } from '../../core/tensor/index.js';
import type { Covariance } from '../../statistics/index.js';
import { checkCovariance, MEAN_VECTOR, meanVectorJudge } from '../judge-mean-vector.js';
import { NON_FINITE } from '../judge-moments.js';
import { errorsOfMean, vectorSums, type VectorSums } from '../vector-sums.js';
import type { Reference, ReferenceKind } from './reference.js';
import { ofTensors } from './tensors.js';

export const covarianceReference: ReferenceKind<Covariance> = {
  options: ['threshold', 'featureAxis', 'nonFinite'],

  prepare(reference, { threshold, featureAxis }): Reference<VectorSums, TensorBatch> {
    const [mean, matrix] = [reference.mean, reference.covariance].map(flatValues);
    checkCovariance(reference, [...mean.keys()]);
    const statistic = vectorSums(mean);
    const shared = ofTensors(reference, statistic, featureAxis);
    const size = reference.effectiveCount;
    const covarianceOf = (first: number, second: number): number => matrix[first * mean.length + second];
    const judge = meanVectorJudge({ size, mean, covarianceOf, covarianceSize: size }, threshold);
    return {
      ...shared,
      verdictLayout: { shape: [], featureNames: [MEAN_VECTOR] },
      judge(window, dependence) {
        const present = statistic.momentsOf(window, shared.layout);
        const sides = { reference, present: () => present };
        if (present.count === 0 && present.skipped > 0) return { judgements: [NON_FINITE], sides };
        const vector = {
          size: present.effectiveCount,
          mean: flatValues(present.mean),
          std: flatValues(present.std),
          errors: errorsOfMean(window),
        };
        return { judgements: [judge(vector, dependence.typicalIndependence())], sides };
      },
    };
  },
};

import { sizeOf, type TensorBatch } from '../../core/tensor/index.js';
import { samplesOf, type Distribution, type QuantileSource } from '../../statistics/index.js';
import { checkResolution, distributionJudge } from '../judge-distribution.js';
import {
  copyValues,
  distributionOfValues,
  recentValues,
  samplesOfValues,
  type RecentValues,
} from '../recent-values.js';
import { runMeasurer } from '../value-places.js';
import type { Reference, ReferenceKind } from './reference.js';
import { ofTensors } from './tensors.js';

/** A distribution or a quantile sketch. */
export const distributionReference: ReferenceKind<QuantileSource> = {
  options: ['minDistance', 'featureAxis', 'nonFinite'],

  prepare(reference, { minDistance, featureAxis }): Reference<RecentValues, TensorBatch> {
    const shared = ofTensors(reference, recentValues(), featureAxis);
    const { layout } = shared;
    const sampleOf = samplesOf(reference);
    const judges = Array.from({ length: sizeOf(layout.shape) }, (_, feature) => {
      const sample = sampleOf(feature);
      checkResolution(reference, feature, sample);
      return distributionJudge(sample, minDistance);
    });
    const measureRuns = runMeasurer(judges.map(({ ruler }) => ruler()));
    return {
      ...shared,
      judge(window, dependence) {
        const values = copyValues(window);
        const presentOf = samplesOfValues(values, layout);
        const measureOf = values.binned === undefined ? measureRuns(values.runs) : undefined;
        return {
          judgements: judges.map(({ judge }, feature) =>
            judge(measureOf?.(feature) ?? presentOf(feature), dependence.independenceOf(feature)),
          ),
          sides: { reference, present: (): Distribution => distributionOfValues(values, layout) },
        };
      },
    };
  },
};

import { rangeError } from '../../core/checks/index.js';
import { featureLabel } from '../../core/engine/index.js';
import { sizeOf, type Batch } from '../../core/tensor/index.js';
import { samplesOf, type Distribution, type Intervals, type QuantileSource } from '../../statistics/index.js';
import { distributionJudge } from '../judge-distribution.js';
import {
  copyValues,
  distributionOfValues,
  recentValues,
  samplesOfValues,
  type RecentValues,
} from '../recent-values.js';
import type { Reference, ReferenceKind } from './reference.js';
import { ofTensors } from './tensors.js';

/** A sketch's bins are wide far from 0, and a change inside one would go unseen. */
function checkResolution({ lows, highs }: Intervals, label: string): void {
  const [least, most] = [lows[0], highs[highs.length - 1]];
  if (!lows.some((low, bin) => highs[bin] - low > (most - least) / 10)) return;
  throw rangeError(
    `expected a sketch that is fine enough to show a change, got one in which a bin covers over a tenth of ${label}, ` +
      `from ${least} to ${most}; gather the reference with scanDistribution()`,
  );
}

/** A distribution or a quantile sketch. */
export const distributionReference: ReferenceKind<QuantileSource> = {
  largeBy: 'minDistance',

  prepare(reference, { minDistance }, featureAxis): Reference<RecentValues, Batch> {
    const shared = ofTensors(reference, recentValues(), featureAxis);
    const { layout } = shared;
    const sampleOf = samplesOf(reference);
    const judges = Array.from({ length: sizeOf(layout.shape) }, (_, feature) => {
      const sample = sampleOf(feature);
      if (reference.kind === 'quantiles') checkResolution(sample.finite, featureLabel(feature, layout.featureNames));
      return distributionJudge(sample, minDistance);
    });
    return {
      ...shared,
      judge(window, dependence) {
        const values = copyValues(window);
        const presentOf = samplesOfValues(values, layout);
        return {
          judgements: judges.map((judge, feature) => judge(presentOf(feature), dependence.independenceOf(feature))),
          sides: { reference, present: (): Distribution => distributionOfValues(values, layout) },
        };
      },
    };
  },
};

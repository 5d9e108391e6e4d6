import { rangeError } from '../../core/checks/index.js';
import { featureLabel, withEffectiveCount } from '../../core/engine/index.js';
import type { TensorBatch } from '../../core/tensor/index.js';
import { momentStatistic, type Moments, type MomentSummary } from '../../statistics/index.js';
import { featureMomentsOf, isNonFinite, judgeMoments, NON_FINITE } from '../judge-moments.js';
import type { Reference, ReferenceKind } from './reference.js';
import { ofTensors } from './tensors.js';

export const momentsReference: ReferenceKind<Moments> = {
  options: ['threshold', 'featureAxis', 'nonFinite'],

  prepare(reference, { threshold, featureAxis }): Reference<MomentSummary, TensorBatch> {
    const statistic = withEffectiveCount(momentStatistic(4));
    const shared = ofTensors(reference, statistic, featureAxis);
    const before = featureMomentsOf(reference);
    const unknown = before.findIndex((feature) => feature.size > 0 && isNonFinite(feature));
    if (unknown >= 0) {
      const { mean, std } = before[unknown];
      throw rangeError(
        `expected a finite mean and std, got ${mean} and ${std} for ${featureLabel(unknown, reference.featureNames)}; ` +
          "gather the reference with nonFinite: 'skip', or with scanDistribution()",
      );
    }
    return {
      ...shared,
      judge(window, dependence) {
        const present = statistic.snapshot(window, shared.layout);
        const judgements = featureMomentsOf(present, reference.inputScale).map((after, feature) => {
          const isAllSkipped = after.size === 0 && present.skipped > 0 && before[feature].size > 0;
          if (isAllSkipped) return NON_FINITE;
          return judgeMoments(before[feature], after, threshold, dependence.independenceOf(feature));
        });
        return { judgements, sides: { reference, present: () => present } };
      },
    };
  },
};

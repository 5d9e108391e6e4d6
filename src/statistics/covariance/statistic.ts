import { shapeOfCounts, type Statistic, type Window } from '../../core/engine/index.js';
import { restoreCovariance, snapshotCovariance } from './snapshot.js';
import { covarianceSummarizer, reorderCovariance, type CovarianceSummary } from './summarizer.js';
import type { Covariance } from './types.js';

export function covarianceStatistic(window?: Window): Statistic<CovarianceSummary, Covariance> {
  const signature = 'a covariance';
  return {
    ...covarianceSummarizer(window),
    kind: 'covariance',
    signature,
    signatureOf: () => signature,
    shapeOf: shapeOfCounts,
    snapshot: snapshotCovariance,
    restore: restoreCovariance,
    reorder: reorderCovariance,
  };
}

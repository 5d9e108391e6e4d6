import { stamped, type SnapshotKind, type Statistic, type Window } from '../core/index.js';
import { shapeOfFigure } from '../moments/index.js';
import { restoreCovariance, snapshotCovariance } from './snapshot.js';
import { packCovariance, unpackCovariance } from './stored.js';
import { covarianceSummarizer, type CovarianceSummary } from './summarizer.js';
import type { Covariance } from './types.js';

export function covarianceStatistic(window?: Window): Statistic<CovarianceSummary, Covariance> {
  return {
    ...covarianceSummarizer(typeof window === 'number' ? window : 1),
    kind: covarianceKind,
    signature: 'a covariance',
    snapshot: (summary, layout, stamp) => stamped(snapshotCovariance(summary, layout), stamp),
    restore: restoreCovariance,
  };
}

export const covarianceKind: SnapshotKind<Covariance> = {
  name: 'covariance',
  statisticOf: () => covarianceStatistic(),
  shapeOf: ({ mean }) => shapeOfFigure(mean),
  pack: packCovariance,
  unpack: unpackCovariance,
};

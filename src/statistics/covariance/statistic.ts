import {
  shapeOfFigure,
  stamped,
  type Merger,
  type SnapshotKind,
  type Statistic,
  type Window,
} from '../../engine/index.js';
import { restoreCovariance, snapshotCovariance } from './snapshot.js';
import { covarianceSummarizer, mergeableCovariance, type CovarianceSummary } from './summarizer.js';
import type { Covariance } from './types.js';

function covarianceMerger(): Merger<CovarianceSummary, Covariance> {
  return {
    ...mergeableCovariance,
    kind: covarianceKind,
    signature: 'a covariance',
    snapshot: (summary, layout, stamp) => stamped(snapshotCovariance(summary, layout), stamp),
    restore: restoreCovariance,
  };
}

export function covarianceStatistic(window?: Window): Statistic<CovarianceSummary, Covariance> {
  return { ...covarianceMerger(), ...covarianceSummarizer(typeof window === 'number' ? window : 1) };
}

export const covarianceKind: SnapshotKind<Covariance> = {
  name: 'covariance',
  mergerOf: covarianceMerger,
  shapeOf: ({ mean }) => shapeOfFigure(mean),
};

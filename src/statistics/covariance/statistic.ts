import {
  shapeOfFigure,
  type Merger,
  type Kind,
  type Statistic,
  type Window,
  type StoredForm,
} from '../../core/engine/index.js';
import { restoreCovariance, snapshotCovariance } from './snapshot.js';
import { packCovariance, unpackCovariance } from './stored.js';
import { covarianceSummarizer, mergeableCovariance, reorderCovariance, type CovarianceSummary } from './summarizer.js';
import type { Covariance } from './types.js';

function covarianceMerger(): Merger<CovarianceSummary, Covariance> {
  return {
    ...mergeableCovariance,
    kind: covarianceKind,
    signature: 'a covariance',
    snapshot: snapshotCovariance,
    restore: restoreCovariance,
    reorder: reorderCovariance,
  };
}

export function covarianceStatistic(window?: Window): Statistic<CovarianceSummary, Covariance> {
  return { ...covarianceMerger(), ...covarianceSummarizer(window) };
}

export const covarianceKind: Kind<Covariance> = {
  name: 'covariance',
  mergerOf: covarianceMerger,
  shapeOf: ({ mean }) => shapeOfFigure(mean),
};

export const covarianceForm: StoredForm<Covariance> = {
  pack: packCovariance,
  unpack: unpackCovariance,
};

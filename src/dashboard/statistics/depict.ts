import { byKind, type AnySnapshot, type ByKind } from '../../statistics/index.js';
import type { Depiction } from './depiction.js';
import { depictClassification } from './kinds/classification.js';
import { depictCovariance } from './kinds/covariance.js';
import { depictHistogram } from './kinds/histogram.js';
import { depictMoments } from './kinds/moments.js';
import { depictRanked } from './kinds/ranked.js';
import { depictRegression } from './kinds/regression.js';

/** A user's own statistic is shown as its value would be. */
interface OwnValue {
  readonly own: unknown;
}

const DEPICTIONS: ByKind<Depiction | OwnValue> = {
  moments: depictMoments,
  quantiles: depictRanked,
  distribution: depictRanked,
  histogram: depictHistogram,
  covariance: depictCovariance,
  classification: depictClassification,
  regression: depictRegression,
  custom: ({ value }) => ({ own: value }),
};

/** What there is to show of a snapshot of any kind. */
export const depict = (snapshot: AnySnapshot): Depiction | OwnValue => byKind(DEPICTIONS, snapshot);

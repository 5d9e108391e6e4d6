import { columnsOf, type AnySnapshot } from '../../statistics/index.js';
import { plainTable, type DashboardTable } from './dashboard-table.js';
import { categoriesExtras } from './kinds/categories.js';
import { comparisonExtras } from './kinds/comparison.js';
import { profileExtras } from './kinds/profile.js';
import { classificationExtras } from './kinds/classification.js';
import { covarianceExtras } from './kinds/covariance.js';
import { histogramExtras } from './kinds/histogram.js';
import { momentsExtras } from './kinds/moments.js';
import { quantilesExtras } from './kinds/quantiles.js';
import { regressionExtras } from './kinds/regression.js';

type ExtrasByKind = {
  readonly [Of in AnySnapshot as Of['kind']]?: (snapshot: Of, plain: DashboardTable) => Partial<DashboardTable>;
};

/** A kind that is not here gets the plain cards. */
const EXTRAS: ExtrasByKind = {
  moments: momentsExtras,
  quantiles: quantilesExtras,
  distribution: quantilesExtras,
  histogram: histogramExtras,
  covariance: covarianceExtras,
  classification: classificationExtras,
  regression: regressionExtras,
  categories: categoriesExtras,
  profile: profileExtras,
  comparison: comparisonExtras,
};

/** What there is to show of a snapshot of any kind. */
export function tabulate(snapshot: AnySnapshot): DashboardTable {
  const plain = plainTable(snapshot.kind, columnsOf(snapshot));
  return { ...plain, ...EXTRAS[snapshot.kind]?.(snapshot as never, plain) };
}

import { columnsOf, type AnySnapshot } from '../../statistics/index.js';
import { plainTable, type DashboardTable, type Extras } from './dashboard-table.js';
import { classificationExtras } from './kinds/classification.js';
import { covarianceExtras } from './kinds/covariance.js';
import { histogramExtras } from './kinds/histogram.js';
import { momentsExtras } from './kinds/moments.js';
import { quantilesExtras } from './kinds/quantiles.js';
import { regressionExtras } from './kinds/regression.js';

type ExtrasByKind = { readonly [Of in AnySnapshot as Of['kind']]?: (snapshot: Of, plain: DashboardTable) => Extras };

/** A kind that is not here gets the plain cards. */
const EXTRAS: ExtrasByKind = {
  moments: momentsExtras,
  quantiles: quantilesExtras,
  distribution: quantilesExtras,
  histogram: histogramExtras,
  covariance: covarianceExtras,
  classification: classificationExtras,
  regression: regressionExtras,
};

/** What there is to show of a snapshot of any kind. */
export function tabulate(snapshot: AnySnapshot): DashboardTable {
  const plain = plainTable(snapshot.kind, columnsOf(snapshot));
  return { ...plain, ...EXTRAS[snapshot.kind]?.(snapshot as never, plain) };
}

import { valuesOf } from '../../../core/engine/index.js';
import type { Regression } from '../../../statistics/index.js';
import type { Extras } from '../dashboard-table.js';
import { estimatesOf } from '../estimates.js';

const meanOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The errors over all outputs, which count alike, as in scikit-learn. */
export function regressionExtras(stats: Regression): Extras {
  const [counts, mae, rmse, r2] = [stats.counts, stats.mae, stats.rmse, stats.r2].map(valuesOf);
  return {
    counts,
    skipped: stats.skipped,
    estimates: () => estimatesOf(stats, { mae: 'MAE', bias: 'Bias' }, [0, 0]).map((one) => ({ ...one, baseline: 0 })),
    faultOf: (output) => (counts[output] === 0 ? 'empty' : Number.isFinite(mae[output]) ? undefined : 'non-finite'),
    metrics: { mae: meanOf(mae), rmse: meanOf(rmse), r2: meanOf(r2) },
  };
}

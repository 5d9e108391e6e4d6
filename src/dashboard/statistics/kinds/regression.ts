import type { Regression } from '../../../statistics/index.js';
import type { Column } from '../panels.js';
import type { Depiction } from '../depiction.js';
import { valuesOf } from '../values-of.js';

/** Only those in the units of the output share a chart. */
const COLUMNS: readonly Column[] = [
  { heading: 'MAE', role: 'line' },
  { heading: 'RMSE', role: 'line' },
  { heading: 'Bias', role: 'line' },
  { heading: 'Max error' },
  { heading: 'R²' },
];

const meanOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The errors of each output. */
export function depictRegression(stats: Regression): Depiction {
  const counts = valuesOf(stats.counts);
  const figures = [stats.mae, stats.rmse, stats.bias, stats.maxError, stats.r2].map(valuesOf);
  const [mae, rmse, , , r2] = figures;
  // As in scikit-learn, several outputs count alike.
  const headline = { mae: meanOf(mae), rmse: meanOf(rmse), r2: meanOf(r2) };
  return {
    kind: stats.kind,
    subject: 'Errors',
    noun: 'output',
    features: counts.length,
    names: stats.featureNames,
    columns: COLUMNS,
    figures,
    counts,
    skipped: stats.skipped,
    faultOf: (output) => (counts[output] === 0 ? 'empty' : Number.isFinite(mae[output]) ? undefined : 'non-finite'),
    headline: stats.count > 0 ? headline : undefined,
  };
}

// From the private table to the `Regression` that users see.
import { mapFields } from '../../core/checks/index.js';
import { largestCount, type Layout } from '../../core/engine/index.js';
import { Row } from '../../core/kernels/index.js';
import { toOutput, type Figure } from '../../core/tensor/index.js';
import { CO_MOMENTS, placeOf, Series, type RegressionSummary } from './table.js';
import type { Regression } from './types.js';

export const REGRESSION_METRICS = [
  'mae',
  'mse',
  'rmse',
  'bias',
  'maxError',
  'mape',
  'r2',
  'explainedVariance',
  'pearson',
] as const;

type Metrics<V> = Record<(typeof REGRESSION_METRICS)[number], V>;

function metricsOf({ table, outputs }: RegressionSummary, output: number): Metrics<number> {
  const at = (row: Row, series: Series): number => table[placeOf(row, series, outputs) + output];
  const varianceOf = (series: Series): number => at(Row.M2, series) / table[output];
  const bias = at(Row.Mean, Series.Error);
  const mse = varianceOf(Series.Error) + bias ** 2;
  const explained = (unexplained: number): number => {
    const variance = varianceOf(Series.Target);
    if (variance !== 0 || Number.isNaN(unexplained)) return 1 - unexplained / variance;
    return unexplained === 0 ? 1 : 0;
  };
  const spreads = Math.sqrt(at(Row.M2, Series.Target)) * Math.sqrt(at(Row.M2, Series.Prediction));
  return {
    mae: at(Row.Mean, Series.AbsoluteError),
    // The variance of errors that reach infinity is NaN, but their mean square is not.
    mse: at(Row.Mean, Series.AbsoluteError) === Infinity ? Infinity : mse,
    rmse: at(Row.Mean, Series.AbsoluteError) === Infinity ? Infinity : Math.sqrt(mse),
    bias,
    maxError: at(Row.Max, Series.AbsoluteError),
    mape: at(Row.Mean, Series.RelativeError),
    r2: explained(mse),
    explainedVariance: explained(varianceOf(Series.Error)),
    pearson: spreads === 0 ? NaN : Math.max(-1, Math.min(1, table[CO_MOMENTS * outputs + output] / spreads)),
  };
}

export function snapshotRegression(summary: RegressionSummary, { shape, featureAxis }: Layout): Regression {
  const { table, outputs, skipped } = summary;
  const counts = table.slice(0, outputs);
  const arrays = Object.fromEntries(REGRESSION_METRICS.map((name) => [name, new Float64Array(outputs).fill(NaN)]));
  counts.forEach((count, output) => {
    if (count === 0) return;
    const metrics = metricsOf(summary, output);
    for (const name of REGRESSION_METRICS) arrays[name][output] = metrics[name];
  });
  const count = largestCount(counts);
  return {
    kind: 'regression',
    count,
    effectiveCount: count,
    counts: toOutput(counts, shape),
    ...(mapFields(arrays, (values) => toOutput(values, shape)) as Metrics<Figure>),
    skipped,
    featureAxis,
    exact: table.slice(),
  };
}

import { featureRows, valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import type { Regression } from './types.js';

/** Only the errors that are in the units of the output share a chart. */
export const regressionColumns = (stats: Regression): SnapshotTable => ({
  title: 'Errors',
  ...featureRows(stats, stats.counts),
  noun: 'output',
  columns: [
    { name: 'count', values: valuesOf(stats.counts), isDetail: true },
    { name: 'mae', values: valuesOf(stats.mae), heading: 'MAE', role: 'line' },
    { name: 'mse', values: valuesOf(stats.mse), isDetail: true },
    { name: 'rmse', values: valuesOf(stats.rmse), heading: 'RMSE', role: 'line' },
    { name: 'bias', values: valuesOf(stats.bias), role: 'line' },
    { name: 'maxError', values: valuesOf(stats.maxError) },
    { name: 'mape', values: valuesOf(stats.mape), isDetail: true },
    { name: 'r2', values: valuesOf(stats.r2), heading: 'R²' },
    { name: 'explainedVariance', values: valuesOf(stats.explainedVariance), isDetail: true },
    { name: 'pearson', values: valuesOf(stats.pearson), isDetail: true },
  ],
});

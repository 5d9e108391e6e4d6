import { flatValues, storedField, storedWeights, type Kind } from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import { REGRESSION_METRICS, snapshotRegression } from './snapshot.js';
import { regressionStatistic } from './statistic.js';
import { CO_MOMENTS, Series } from './table.js';
import type { Regression } from './types.js';
import { regressionColumns } from './columns.js';

export const regressionKind: Kind<Regression> = {
  name: 'regression',
  columns: regressionColumns,
  statisticOf: regressionStatistic,
  // The metrics are for readers in other languages; ours makes them from the table.
  pack: (snapshot) => ({
    ...Object.fromEntries(
      (['counts', ...REGRESSION_METRICS] as const).map((name) => [name, flatValues(snapshot[name])]),
    ),
    table: Float64Array.from(snapshot.exact),
  }),
  unpack(fields, layout, skipped) {
    const outputs = sizeOf(layout.shape);
    const table = storedField(fields, 'table', (CO_MOMENTS + 1) * outputs);
    storedWeights({ table: table.subarray(0, Series.Length * outputs) }, 'table');
    return snapshotRegression({ skipped, outputs, table }, layout);
  },
};

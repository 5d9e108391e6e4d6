// Between the private table, the `Regression` that users see, and its stored fields.
import { mapFields } from '../../core/checks/index.js';
import {
  checkWhole,
  flatFigure,
  largestCount,
  reorderRows,
  shapeOfFigure,
  storedField,
  storedWeights,
  type Kind,
  type Layout,
  type Merger,
  type StoredForm,
} from '../../core/engine/index.js';
import { Row } from '../../core/kernels/index.js';
import { sizeOf, toOutput, type Figure } from '../../core/tensor/index.js';
import { CO_MOMENTS, emptyRegression, mergeRegressions, placeOf, Series, type RegressionSummary } from './table.js';
import type { Regression } from './types.js';

export const REGRESSION_FIGURES = [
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

type Figures<V> = Record<(typeof REGRESSION_FIGURES)[number], V>;

function figuresOf({ table, outputs }: RegressionSummary, output: number): Figures<number> {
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

function snapshotRegression(summary: RegressionSummary, { shape, featureAxis }: Layout): Regression {
  const { table, outputs, skipped } = summary;
  const counts = table.slice(0, outputs);
  const arrays = Object.fromEntries(REGRESSION_FIGURES.map((name) => [name, new Float64Array(outputs).fill(NaN)]));
  counts.forEach((count, output) => {
    if (count === 0) return;
    const figures = figuresOf(summary, output);
    for (const name of REGRESSION_FIGURES) arrays[name][output] = figures[name];
  });
  return {
    kind: 'regression',
    count: largestCount(counts),
    counts: toOutput(counts, shape),
    ...(mapFields(arrays, (values) => toOutput(values, shape)) as Figures<Figure>),
    skipped,
    featureAxis,
    exact: table.slice(),
  };
}

export const regressionMerger = (): Merger<RegressionSummary, Regression> => ({
  kind: regressionKind,
  signature: 'a regression',
  empty: emptyRegression,
  copy: (summary) => ({ ...summary, table: summary.table.slice() }),
  merge: mergeRegressions,
  snapshot: snapshotRegression,
  restore({ counts, exact, skipped }) {
    const outputs = sizeOf(shapeOfFigure(counts));
    checkWhole(exact?.length === (CO_MOMENTS + 1) * outputs);
    return { skipped, outputs, table: Float64Array.from(exact) };
  },
  reorder: (summary, order) => ({ ...summary, table: reorderRows(summary.table, order) }),
});

export const regressionKind: Kind<Regression> = {
  name: 'regression',
  mergerOf: regressionMerger,
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};

export const regressionForm: StoredForm<Regression> = {
  // The figures are for readers in other languages; ours makes them from the table.
  pack: (snapshot) => ({
    ...Object.fromEntries(
      (['counts', ...REGRESSION_FIGURES] as const).map((name) => [name, flatFigure(snapshot[name])]),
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

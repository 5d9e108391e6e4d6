// A regression of K outputs is a moment table of five series for each output, and then a row of K co-moments.
import type { Summary } from '../../core/engine/index.js';
import {
  emptyMomentTable,
  mergeMomentTables,
  MOMENT_ROWS,
  Row,
  scaled,
  scaleMomentTable,
} from '../../core/kernels/index.js';

/** Series `s` of output `k` is feature `s * K + k` of the moment table. */
export const enum Series {
  Target,
  Prediction,
  Error,
  AbsoluteError,
  RelativeError,
  Length,
}

/** The row of the sums of (target − its mean) · (prediction − its mean), which is the last. */
export const CO_MOMENTS = MOMENT_ROWS * Series.Length;

export interface RegressionSummary extends Summary {
  readonly outputs: number;
  readonly table: Float64Array;
}

export const placeOf = (row: Row, series: Series, outputs: number): number => (row * Series.Length + series) * outputs;

export function emptyRegression(outputs: number): RegressionSummary {
  const table = new Float64Array((CO_MOMENTS + 1) * outputs);
  table.set(emptyMomentTable(Series.Length * outputs));
  return { skipped: 0, outputs, table };
}

export function mergeRegressions(older: RegressionSummary, newer: RegressionSummary): void {
  const { outputs, table } = older;
  const part = newer.table;
  const shiftOf = (series: Series, output: number): number => {
    const high = placeOf(Row.Mean, series, outputs) + output;
    const low = placeOf(Row.MeanLow, series, outputs) + output;
    return part[high] - table[high] + (part[low] - table[low]);
  };
  for (let output = 0; output < outputs; output++) {
    const [before, added] = [table[output], part[output]];
    const place = CO_MOMENTS * outputs + output;
    table[place] += part[place];
    if (before === 0 || added === 0) continue;
    table[place] +=
      shiftOf(Series.Target, output) * shiftOf(Series.Prediction, output) * (before / (before + added)) * added;
  }
  mergeMomentTables(table, part, Series.Length * outputs);
  older.skipped += newer.skipped;
}

export function scaleRegression({ outputs, table }: RegressionSummary, factors: Float64Array): void {
  scaleMomentTable(
    table,
    new Float64Array(Series.Length * outputs).map((_, feature) => factors[feature % outputs]),
  );
  for (let at = CO_MOMENTS * outputs; at < table.length; at++) table[at] = scaled(table[at], factors[at % outputs]);
}

export function isFiniteRegression({ outputs, table }: RegressionSummary, output: number): boolean {
  let squares = 0;
  for (let series = 0; series < Series.Length; series++) squares += table[placeOf(Row.M2, series, outputs) + output];
  return Number.isFinite(squares);
}

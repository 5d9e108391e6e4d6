// Between the private moment table and the `Moments` that users see.
import { HIGHER_ROWS, MOMENT_ROWS, Row } from '../../core/kernels/index.js';
import { sizeOf, toOutput } from '../../core/tensor/index.js';
import {
  checkWhole,
  joinValues,
  largestCount,
  shapeOfValues,
  type Layout,
  type Stamp,
  type Summary,
} from '../../core/engine/index.js';
import { standardizedMoments } from './higher.js';
import type { MomentOrder, Moments } from './types.js';

export interface MomentSummary extends Summary {
  readonly features: number;
  readonly table: Float64Array;
  /** The table's first row, kept once it has been asked for: making a view takes longer than adding a number. */
  weights?: Float64Array;
}

/** The values of `Moments` as flat arrays. `exact` is the table's rows from `Row.WeightLow` on. */
export interface MomentArrays {
  readonly counts: Float64Array;
  readonly mean: Float64Array;
  readonly variance: Float64Array;
  readonly std: Float64Array;
  readonly min: Float64Array;
  readonly max: Float64Array;
  readonly exact: Float64Array;
  readonly skewness?: Float64Array;
  readonly kurtosis?: Float64Array;
  readonly range?: readonly [number, number];
}

/** Makes `Moments` on these arrays, which it keeps. */
export function assembleMoments(arrays: MomentArrays, { shape, featureAxis }: Layout, skipped: number): Moments {
  const { counts, exact, skewness, kurtosis, range } = arrays;
  const count = largestCount(counts);
  const moments: { -readonly [Name in keyof Moments]: Moments[Name] } = {
    kind: 'moments',
    count,
    effectiveCount: count,
    counts: toOutput(counts, shape),
    mean: toOutput(arrays.mean, shape),
    variance: toOutput(arrays.variance, shape),
    std: toOutput(arrays.std, shape),
    min: toOutput(arrays.min, shape),
    max: toOutput(arrays.max, shape),
    skipped,
    featureAxis,
    exact: shape.length === 0 ? Array.from(exact) : exact,
  };
  if (skewness && kurtosis) {
    moments.skewness = toOutput(skewness, shape);
    moments.kurtosis = toOutput(kurtosis, shape);
  }
  if (range) moments.range = range;
  return moments;
}

export const snapshotMoments = (summary: MomentSummary, layout: Layout): Moments =>
  assembleMoments(arraysOf(summary), layout, summary.skipped);

export function snapshotOfNumbers(
  { table, skipped }: MomentSummary,
  layout: Layout,
  stamp: Stamp,
): Moments | undefined {
  const count = table[Row.Weight];
  if (count === 0) return undefined;
  const variance = table[Row.M2] / count;
  return {
    kind: 'moments',
    count,
    effectiveCount: count,
    counts: count,
    mean: table[Row.Mean],
    variance,
    std: Math.sqrt(variance),
    min: table[Row.Min],
    max: table[Row.Max],
    skipped,
    featureAxis: layout.featureAxis,
    exact: [table[Row.WeightLow], table[Row.MeanLow], table[Row.M2], table[Row.M2Low]],
    origin: stamp.origin,
    run: stamp.run,
    position: stamp.position,
  };
}

function arraysOf({ table, features }: MomentSummary): MomentArrays {
  // One allocation holds the table's copy, the variance and the std.
  const copy = new Float64Array(table.length + 2 * features);
  copy.set(table);
  const { buffer } = copy;
  // Twice as fast as `subarray`.
  const row = (start: number, length = features): Float64Array => new Float64Array(buffer, 8 * start, length);
  const arrays: MomentArrays = {
    counts: row(Row.Weight * features),
    mean: row(Row.Mean * features),
    variance: row(table.length),
    std: row(table.length + features),
    min: row(Row.Min * features),
    max: row(Row.Max * features),
    exact: row(Row.WeightLow * features, table.length - Row.WeightLow * features),
  };
  const { counts, mean, variance, std, min, max } = arrays;
  for (let feature = 0; feature < features; feature++) {
    variance[feature] = table[Row.M2 * features + feature] / counts[feature];
    std[feature] = Math.sqrt(variance[feature]);
    if (counts[feature] === 0) mean[feature] = min[feature] = max[feature] = NaN;
  }
  return table.length > MOMENT_ROWS * features ? { ...arrays, ...standardizedMoments(table, features) } : arrays;
}

export const orderOf = (moments: Moments): MomentOrder => (moments.skewness === undefined ? 2 : 4);

export const shapeOfMoments = ({ mean }: Moments): readonly number[] => shapeOfValues(mean);

export function restoreMoments(moments: Moments): MomentSummary {
  const shape = shapeOfMoments(moments);
  const features = sizeOf(shape);
  const table = joinValues([moments.counts, moments.mean, moments.min, moments.max], shape, moments.exact ?? []);
  checkWhole(table.length === (orderOf(moments) === 4 ? HIGHER_ROWS : MOMENT_ROWS) * features);
  for (let feature = 0; feature < features; feature++) {
    if (table[feature] > 0) continue;
    table[Row.Mean * features + feature] = table[Row.M2 * features + feature] = 0;
    table[Row.Min * features + feature] = Infinity;
    table[Row.Max * features + feature] = -Infinity;
  }
  return { skipped: moments.skipped, features, table };
}

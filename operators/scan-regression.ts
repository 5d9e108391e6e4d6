import type { OperatorFunction } from 'rxjs';
import {
  pairRules,
  readSettings,
  selectingPairs,
  startScan,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type PairInput,
  type PairOptions,
} from '../src/core/engine/index.js';
import { regressionStatistic, type Regression } from '../src/statistics/index.js';
import type { Absent, FeatureAxis, Figure, Float64NdArray, TypedArray, Value } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanRegression`, besides `groupBy`. */
export interface ScanRegressionOptions<T, Axis = FeatureAxis, Names = readonly string[]> extends PairOptions<
  T,
  Value,
  Value
> {
  /** The axes of the outputs. By default `-1`, but `[N]` and `[N, 1]` are one output, which gives numbers. `null` pools them all. */
  readonly featureAxis?: Axis;
  /** A name for each output. Named parts merge by name. */
  readonly featureNames?: Names;
}

type Column = number | TypedArray | readonly (number | null)[] | { readonly shape: readonly [] | readonly [number] };
type Table = readonly (readonly unknown[])[] | { readonly shape: readonly [number, number, ...number[]] };

/** A table may have one column or several, so its type tells only where the axis or the names are given. */
type MetricOf<Predictions, Targets, Axis, Names> = [Axis] extends [null]
  ? number
  : [Axis] extends [undefined]
    ? [Predictions] extends [Column]
      ? number
      : [Targets] extends [Column]
        ? number
        : Names extends readonly [string, string, ...string[]]
          ? Float64NdArray
          : Figure
    : [Predictions | Targets, Axis] extends [Table, number]
      ? Float64NdArray
      : Figure;

type Field<T, Name extends string> = T extends { readonly [Key in Name]: infer Found } ? NonNullable<Found> : Value;

/**
 * Evaluates a regression on inputs of `{predictions, targets}`, with the accuracy of `scanMoments` at any offset.
 * One output (a number, `[N]` or `[N, 1]`) gives numbers, and `[N, K]` a value for each. Nothing is broadcast. Where the
 * types do not tell which it is, `featureAxis: null` always gives numbers, and `-1` keeps the axis of a table.
 *
 * @throws `ShapeError` for targets of another shape than the predictions.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanRegression } from 'rxjs-metrics';
 *
 * of({ predictions: [1, 2, 3, 6], targets: [1, 2, 3, 4] })
 *   .pipe(scanRegression())
 *   .subscribe(({ mae, rmse }) => console.log(mae, rmse)); // → 0.5 1
 * ```
 */
export function scanRegression<
  T,
  Predictions extends Value,
  Targets extends Value,
  const Axis extends FeatureAxis | undefined = undefined,
  Group extends GroupKeys = never,
  const Names extends readonly string[] = readonly string[],
>(
  options: ScanRegressionOptions<T, Axis, Names> &
    Grouping<T, Group> & {
      readonly predictions: (input: T) => Predictions | Absent;
      readonly targets: (input: T) => Targets | Absent;
    },
): OperatorFunction<T, ByGroup<Group, Regression<MetricOf<Predictions, Targets, Axis, Names>>>>;
/** Evaluates a regression whose inputs hold `predictions`, `targets` or both under those names. */
export function scanRegression<
  T extends PairInput<Value>,
  const Axis extends FeatureAxis | undefined = undefined,
  Group extends GroupKeys = never,
  const Names extends readonly string[] = readonly string[],
>(
  options?: ScanRegressionOptions<T, Axis, Names> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, Regression<MetricOf<Field<T, 'predictions'>, Field<T, 'targets'>, Axis, Names>>>>;
export function scanRegression(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanRegression',
    () => selectingPairs(readSettings(options, pairRules())),
    (settings) => startScan(regressionStatistic(), settings),
  );
}

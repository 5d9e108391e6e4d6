import { checkOptions, within, type Rule } from '../checks/index.js';
import {
  expectKind,
  flatFigure,
  flatQuantiles,
  shapeOfFigure,
  type Quantiles,
  type SnapshotBase,
  type Stats,
  type StatsLike,
} from '../statistics/index.js';
import { createScaler } from './create-scaler.js';
import { aRange } from './min-max-scaler.js';
import { scalerRules, standardRules, type ScaledDtype, type ScalerOptions } from './options.js';
import type { Fit } from './plan.js';
import type { ScaledKeys, Scaler } from './types.js';

/** The options of `robustScaler`. */
export interface RobustScalerOptions<Keys extends string = string, Dtype = ScaledDtype> extends ScalerOptions<
  Keys,
  Dtype
> {
  /** The two quantiles whose distance is the divisor. By default [0.25, 0.75]. */
  readonly quantiles?: readonly [number, number];
  /** With `false` the median is not subtracted. */
  readonly center?: boolean;
}

const twoQuantiles: Rule = {
  expected: '[low, high] with 0 ≤ low < high ≤ 1',
  hasType: (quantiles) => aRange.hasType(quantiles),
  inRange: ([low, high]: [number, number]) => low >= 0 && low < high && high <= 1,
};

function fitRobust(snapshot: SnapshotBase, { quantiles = [0.25, 0.75], center = true }: RobustScalerOptions): Fit {
  const sketch = expectKind<Quantiles>(snapshot, 'quantiles');
  const [median, low, high] = flatQuantiles(sketch, [0.5, ...quantiles]);
  return {
    shape: shapeOfFigure(sketch.counts).slice(),
    featureAxis: sketch.featureAxis.slice(),
    counts: flatFigure(sketch.counts),
    center: center ? median : median.fill(0),
    spread: high.map((top, feature) => (top === low[feature] ? 1 : top - low[feature])),
  };
}

/**
 * A scaler for `(x − median) / (q75 − q25)`, from what `scanQuantiles` emits, which outliers barely move. A feature
 * whose two quantiles are equal is divided by 1, and one with no samples is left as it is.
 *
 * Each quantile is within the sketch's `relativeError` of its own size. For a feature that lies far from 0 compared
 * with its spread, such as a year, gather the sketch with a smaller `relativeError`.
 *
 * @throws `RangeError` for a sketch with no samples at all; `TypeError` for a snapshot of another kind.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { robustScaler, scanQuantiles } from 'rxjs-metrics';
 *
 * const sketch = await lastValueFrom(of(-9, -2, 0, 2, 1e9).pipe(scanQuantiles()));
 * console.log(robustScaler(sketch).transform(8).toFixed(1)); // → 2.0
 * ```
 */
export function robustScaler<
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(sketch: S, options?: RobustScalerOptions<Keys, Dtype>): Scaler<ScaledKeys<S, Keys>, Dtype>;
export function robustScaler(sketch: Stats, options: RobustScalerOptions = {}): unknown {
  const rules = { ...scalerRules, center: standardRules.center, quantiles: twoQuantiles };
  within('robustScaler', () => checkOptions(options, rules));
  return createScaler('robustScaler', sketch, (snapshot) => fitRobust(snapshot, options), options);
}

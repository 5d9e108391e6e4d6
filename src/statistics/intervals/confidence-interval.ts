import type { NdArray } from 'ndarray';
import {
  checkOptions,
  checkValue,
  aName,
  numberRule,
  oneOf,
  setField,
  typeError,
  within,
  withinKey,
  type Rules,
} from '../../core/checks/index.js';
import {
  snapshotsIn,
  type SnapshotBase,
  type GivenStats,
  type IfLoaded,
  type OrLoaded,
} from '../../core/engine/index.js';
import { toOutput, type Float64NdArray } from '../../core/tensor/index.js';
import type { Classification } from '../classification/index.js';
import { anAverage, type Average } from '../classification/metrics.js';
import type { PairedComparison } from '../comparison/index.js';
import type { Distribution } from '../distribution/index.js';
import type { Moments } from '../moments/index.js';
import type { Quantiles } from '../quantiles/index.js';
import type { Regression } from '../regression/index.js';
import { estimateClassMetric, type ClassMetric } from './classification.js';
import { intervalAt, type Estimates } from './estimates.js';
import { aLevel, DEFAULT_LEVEL } from './level.js';
import { estimateDifference, estimateErrors, estimateMeans } from './means.js';
import { estimateQuantiles } from './quantiles.js';

/** A statistic, and the range in which its true value lies: numbers, or ndarrays by feature or by class. */
export interface ConfidenceInterval<V extends number | NdArray = number> {
  readonly value: V;
  readonly low: V;
  readonly high: V;
}

/** The options of `confidenceInterval`. One that does not apply to the snapshot's kind is an error. */
export interface IntervalOptions {
  /** How often such an interval holds the true value. By default 0.95. */
  readonly level?: number;
  /** Of a classification, by default `'accuracy'`; of a regression, `'mae'` (the default) or `'bias'`. */
  readonly metric?: ClassMetric | 'mae' | 'bias';
  /** As for `classificationMetrics`. */
  readonly average?: Average | null;
  /** Of a distribution or a sketch. By default 0.5. */
  readonly quantile?: number;
}

type ByFeature<V extends number | NdArray> = Moments<V> | Regression<V> | Quantiles<V> | Distribution<V>;
type Estimable = ByFeature<number | NdArray> | Classification | PairedComparison;

type IntervalOf<Stats, Options> =
  Stats extends ByFeature<number | NdArray>
    ? ConfidenceInterval<Stats['counts']>
    : Stats extends Classification | PairedComparison
      ? ConfidenceInterval<Options extends { average: null } ? Float64NdArray : number>
      : Stats extends SnapshotBase | undefined
        ? never
        : { -readonly [Key in keyof Stats]: IntervalOf<Stats[Key], Options> };

/** The index that `map` passes is typed `number`. A literal was meant as the level. */
type NoLiteralNumber<Options> = Options extends number ? (number extends Options ? unknown : never) : unknown;

const rules: Rules<IntervalOptions> = {
  level: aLevel,
  metric: aName,
  average: anAverage,
  quantile: /* @__PURE__ */ numberRule('a number above 0 and below 1, such as 0.99', (share) => share > 0 && share < 1),
};

export function estimate(snapshot: SnapshotBase, options: IntervalOptions = {}): Estimates {
  const { level = DEFAULT_LEVEL, metric, average, quantile = 0.5 } = options;
  const stats = snapshot as Moments | Regression | Quantiles | Distribution | Classification | PairedComparison;
  const allowOnly = (...names: string[]): void =>
    within(`a snapshot of kind '${stats.kind}'`, () => {
      const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
      checkOptions(given, Object.fromEntries(Object.entries(rules).filter(([name]) => names.includes(name))));
    });

  switch (stats.kind) {
    case 'moments':
      allowOnly('level');
      return estimateMeans(stats, level);
    case 'classification':
      allowOnly('level', 'metric', 'average');
      return estimateClassMetric(stats, (metric ?? 'accuracy') as ClassMetric, average, level);
    case 'regression':
      allowOnly('level', 'metric');
      checkValue('metric', metric ?? 'mae', { ...oneOf('mae', 'bias'), hint: () => 'no other has an interval' });
      return estimateErrors(stats, metric === 'bias' ? 'bias' : 'mae', level);
    case 'quantiles':
    case 'distribution':
      allowOnly('level', 'quantile');
      return estimateQuantiles(stats, quantile, level);
    case 'comparison':
      allowOnly('level');
      return estimateDifference(stats, options.level ?? stats.level);
    default:
      throw typeError(
        "expected a snapshot of kind 'moments', 'classification', 'regression', 'quantiles', 'distribution' or 'comparison', " +
          `got one of kind '${snapshot.kind}', which has no interval`,
      );
  }
}

function intervalOf(
  snapshot: SnapshotBase,
  options: IntervalOptions | undefined,
): ConfidenceInterval<number | NdArray> {
  const estimates = estimate(snapshot, options);
  const { values, shape } = estimates;
  const [lows, highs] = [values.slice(), values.slice()];
  values.forEach((_, index) => ([lows[index], highs[index]] = intervalAt(estimates, index)));
  return { value: toOutput(values, shape), low: toOutput(lows, shape), high: toOutput(highs, shape) };
}

let highestIndex = -1;

/** `map` passes 0, 1, 2 and so on, so a number that comes out of turn, such as 99, was meant as the level. */
function mayBeIndex(given: number): boolean {
  if (!Number.isInteger(given) || given > highestIndex + 1) return false;
  highestIndex = Math.max(highestIndex, given);
  return true;
}

/**
 * How far to trust a statistic, from its snapshot alone. It can be handed to `map` as it is, a record gives a record, and
 * the same snapshot always gives the same interval. It holds for one look at independent samples, of which there are
 * taken to be `effectiveCount`.
 *
 * - A mean, `mae` and `bias`: Student's t, which is infinite for one sample. A mean of 0s and 1s is a proportion.
 * - A proportion, such as an accuracy, or one class's precision, recall, IoU or F1: Clopper and Pearson's exact interval.
 * - Averages over classes, `matthews` and `kappa`: seeded draws from a Dirichlet distribution over the confusion matrix.
 *   In a small sample, a macro average also allows for classes that have not come yet.
 * - `auroc`: from DeLong's variance.
 * - A quantile: two order statistics. A side is infinite while there are too few samples.
 * - A comparison: its `difference`, by default at its own level.
 *
 * Where the value is NaN, as with no samples, so are both ends. They are also NaN if the count is unknown.
 *
 * @throws `RangeError` for a metric that has no interval or a `level` outside (0, 1); `TypeError` for another kind.
 *
 * @example
 * ```ts
 * import { confidenceInterval, moments } from 'rxjs-metrics';
 *
 * const { value, low, high } = confidenceInterval(moments([[1], [1], [1], [0], [1]], { featureAxis: null }));
 * console.log(value, low.toFixed(2), high.toFixed(2)); // → 0.8 0.28 0.99
 * ```
 */
export function confidenceInterval<Stats extends GivenStats, const Options extends IntervalOptions | number = number>(
  stats: OrLoaded<Estimable | { readonly [Key in keyof Stats]: Estimable | undefined }, Stats>,
  options?: Options & NoLiteralNumber<Options>,
): IfLoaded<Stats, ConfidenceInterval<number | NdArray>, IntervalOf<Stats, Options>>;
export function confidenceInterval(stats: unknown, options?: IntervalOptions | number): unknown {
  return within('confidenceInterval', () => {
    if (typeof options === 'number' && !mayBeIndex(options)) {
      const level = options > 1 ? `${options} / 100` : options;
      throw typeError(`expected an object of options, got ${options}; pass {level: ${level}}`);
    }
    const given = typeof options === 'number' ? undefined : options;
    checkOptions(given, rules);
    const byKey = {};
    for (const [key, snapshot] of snapshotsIn(stats)) {
      const interval = withinKey(key, () => intervalOf(snapshot, given));
      if (key === undefined) return interval;
      setField(byKey, key, interval);
    }
    return byKey;
  });
}

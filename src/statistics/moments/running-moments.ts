import { anything, checkOptions, mapFields, rangeError, within } from '../../core/checks/index.js';
import type { Absent, AxisChoice, TensorBatch, FeatureAxisOption, Input, Value } from '../../core/tensor/index.js';
import {
  addSnapshots,
  forgettingRules,
  isSnapshotLike,
  randomOrigin,
  readingRules,
  readSettings,
  snapshotEngine,
  snapshotsIn,
  someFeatureNames,
  startRun,
  type Engine,
  type ForgettingOptions,
  type GivenStats,
  type NamingOptions,
  type OneOrRecord,
  type ReadingOptions,
  type Settings,
  type Stamp,
} from '../../core/engine/index.js';
import type { SampleWeights } from './moments.js';
import { printAs } from './print-as.js';
import { anOrder, momentStatistic } from './statistic.js';
import type { MomentSummary } from './snapshot.js';
import type { MomentOrder, Moments, MomentsOf, OrderOption } from './types.js';

/** The options of `RunningMoments`. */
export type RunningMomentsOptions<Axis = FeatureAxisOption, Order = MomentOrder> = ReadingOptions<Axis> &
  OrderOption<Order> &
  NamingOptions &
  ForgettingOptions;

function mainFields(stats: OneOrRecord<Moments>): object {
  if (!isSnapshotLike(stats)) return mapFields(stats, mainFields);
  const { count, featureNames, mean, std, min, max } = stats;
  return { count, ...(featureNames && { featureNames }), mean, std, min, max };
}

/**
 * `scanMoments` without a stream. A call that throws changes nothing. For records, or to narrow the types, name the
 * type of the inputs: `new RunningMoments<number>()`.
 *
 * @example
 * ```ts
 * import { RunningMoments } from 'rxjs-metrics';
 *
 * const stats = new RunningMoments({ featureAxis: null }).add([1, 2]).add([6]).build();
 * console.log(stats.count, stats.mean); // → 3 3
 * ```
 */
export class RunningMoments<
  T extends Input<T> = Value,
  const Axis extends AxisChoice = undefined,
  Order extends MomentOrder = 2,
> {
  private readonly settings: Settings & OrderOption;
  private engine!: Engine<MomentSummary, TensorBatch, Moments>;

  constructor(options?: RunningMomentsOptions<Axis, Order>);
  constructor(options?: RunningMomentsOptions);
  constructor(options?: unknown) {
    const rules = { ...readingRules, featureNames: someFeatureNames, order: anOrder, ...forgettingRules };
    this.settings = within('RunningMoments', () => readSettings<OrderOption>(options, rules));
    this.reset();
    printAs(this, () => mainFields(this.engine.output()));
  }

  /** Adds one input. `null`, `undefined` and an empty or fully masked batch add nothing. */
  add(input: T | Absent, weights?: SampleWeights): this {
    within('RunningMoments.add', () => {
      if (weights !== undefined) checkOptions(weights, { weight: anything, mask: anything });
      if (input !== null && input !== undefined)
        this.engine.addValue(input, weights?.weight, weights?.mask ?? undefined);
    });
    return this;
  }

  /** Adds the moments of other data. For a window or a decay they count as one input. */
  merge(stats: GivenStats): this {
    within('RunningMoments.merge', () => addSnapshots(this.engine, stats));
    return this;
  }

  /** Forgets everything, the shape of the inputs too. */
  reset(): this {
    const [origin, run] = [randomOrigin(), startRun()];
    let position = 0;
    const stampOf = (): Stamp => ({ origin, run, position: position++ });
    this.engine = snapshotEngine(momentStatistic(this.settings.order), this.settings, stampOf);
    this.engine.advice = 'pass only the fields to measure';
    return this;
  }

  /**
   * The moments so far. Later calls do not change them, and in `mergeStats` later ones replace them, until a `reset`.
   *
   * @throws `RangeError` while no sample has counted.
   */
  build(): MomentsOf<T, Axis, Order> {
    const stats = this.engine.output();
    if (snapshotsIn(stats).every(([, { count }]) => count === 0)) {
      throw rangeError(
        'RunningMoments.build: expected at least one sample, got none; add() data that is not all masked',
      );
    }
    return stats as MomentsOf<T, Axis, Order>;
  }
}

import { aFunction, describe, typeError, withinKey } from '../core/checks/index.js';
import {
  forEachField,
  isValue,
  layoutOf,
  namesOf,
  readSettings,
  scanRules,
  startScan,
  without,
  type Engine,
  type ScanOptions,
  type Settings,
  type Weights,
} from '../core/engine/index.js';
import { momentStatistic, type Moments, type MomentSummary, type Stats } from '../statistics/index.js';
import {
  createNdarray,
  featureAxisOf,
  featureNamesOf,
  isLastAxis,
  isRecord,
  isShapelessEmpty,
  readTensor,
  sizeOf,
  toFloat64,
  withFeatureNames,
  type TensorBatch,
  type FeatureAxis,
  type FeatureAxisOption,
} from '../core/tensor/index.js';
import { checkRuleForConstants, standardRules, type ScaledDtype, type StandardScalerOptions } from './options.js';
import { planOf, withFeatures, type Fit, type Plan, type Plans } from './plan.js';
import { requireField, Rescaler } from './rescaler.js';
import { fitSummary } from './standard-scaler.js';

/** The options of `standardizeOnline`: those of a statistic, with `keys` in place of `select`, and those of scaling. */
export interface StandardizeOnlineOptions<
  T,
  Keys extends string = string,
  Dtype = ScaledDtype,
  Axis = FeatureAxisOption,
  Gathered = Stats,
>
  extends Omit<ScanOptions<T, Axis>, 'emit'>, Omit<StandardScalerOptions<Keys, Dtype>, 'featureAxis'> {
  /** Where it gives `false` the input is only scaled, as in evaluation. */
  readonly update?: (input: T, index: number) => boolean;
  /** Gets the statistics after each update: to save them, show them or merge them. */
  readonly onStats?: (stats: Gathered) => void;
}

type OnlineSettings = Settings & StandardizeOnlineOptions<unknown, string, ScaledDtype, FeatureAxisOption, unknown>;

export function readOnlineSettings(options: unknown): OnlineSettings {
  const statisticRules = without(scanRules, 'select', 'groupBy', 'maxGroups', 'emit');
  const rules = { ...statisticRules, ...standardRules, update: aFunction, onStats: aFunction };
  const settings = readSettings<OnlineSettings>(options, rules);
  checkRuleForConstants(settings);
  return settings;
}

/** One run of `standardizeOnline`. */
export class OnlineScaling {
  readonly engine: Engine<MomentSummary, TensorBatch, Moments>;
  private readonly rescaler: Rescaler;
  /** A model reads the results by position, so their order outlives a reset. */
  private readonly firstNames = new Map<string | undefined, readonly string[] | undefined>();
  /** A plan serves one input, so the next can have its arrays. */
  private readonly spareFits = new Map<string | undefined, Fit | undefined>();
  /** What is measured of the input at hand, and its mask. Scaling needs both too, so they are found once. */
  private measured: unknown;
  private mask: Weights | undefined;

  constructor(private readonly settings: OnlineSettings) {
    this.engine = startScan(momentStatistic(), { ...settings, select: () => this.measured, mask: () => this.mask });
    this.engine.advice = 'list the fields to scale in keys';
    this.rescaler = new Rescaler(settings, false);
  }

  next(input: unknown, index: number): unknown {
    if (input === null || input === undefined) return undefined;
    const { update, onStats } = this.settings;
    const mask = (this.mask = this.settings.mask?.(input) ?? undefined);
    const measured = (this.measured = this.pick(input));

    const updates = update === undefined || update(input, index);
    if (updates) this.engine.add(input);
    const scaled = this.rescaler.apply(this.plansFor(measured), input, mask);
    if (updates) onStats?.(this.engine.output(index));
    return scaled;
  }

  /** The part of an input that is measured, after `inputScale`. */
  private pick(input: unknown): unknown {
    const { keys } = this.settings;
    if (!isRecord(input)) {
      if (keys === undefined) return this.prescale(input);
      throw typeError(`expected a record with the keys ${keys.join(', ')}, got ${describe(input)}`);
    }
    const scaledKeys = keys ?? Object.keys(input).filter((key) => (input[key] ?? null) !== null);
    const picked = Object.fromEntries(
      scaledKeys.map((key) => [key, withinKey(key, () => this.prescale(requireField(input, key)))]),
    );
    // Refuses text and nested records, even where nothing is updated.
    forEachField(picked, this.engine.advice, () => {});
    return picked;
  }

  private prescale(value: unknown): unknown {
    const { inputScale = 1 } = this.settings;
    if (inputScale === 1 || !isValue(value)) return value;
    const view = readTensor(value);
    const scaled = toFloat64(view).map((element) => element * inputScale);
    return withFeatureNames(createNdarray(scaled, view.shape), featureNamesOf(value));
  }

  private plansFor(measured: unknown): Plans {
    const fields = isRecord(measured) ? Object.entries(measured) : [[undefined, measured] as const];
    return new Map(fields.map(([key, value]) => [key, withinKey(key, () => this.planFor(key, value))]));
  }

  private planFor(key: string | undefined, value: unknown): Plan {
    const { settings, firstNames, spareFits } = this;
    // Refuses a record after single values, and the reverse, even where nothing is updated.
    const aggregate = this.engine.aggregates.find(key);
    const total = aggregate?.retention.total;
    let fit = total && fitSummary(total, aggregate.features.layout, settings, spareFits.get(key));
    spareFits.set(key, fit);
    if (!fit?.counts.some((count) => count > 0)) fit = nothingSeen(value, featureAxisOf(settings.featureAxis, key));
    const names = firstNames.get(key) ?? namesOf(settings.featureNames, key) ?? fit.featureNames;
    firstNames.set(key, names);
    return planOf(withFeatures(fit, names), settings);
  }
}

/** Leaves `value` as it is. It still has features, as a mask lines up with the other axes. */
function nothingSeen(value: unknown, featureAxis: FeatureAxis = -1): Fit {
  const { shape } = readTensor(value);
  const layout = layoutOf(shape, isShapelessEmpty(shape) ? null : featureAxis);
  const featureNames = isLastAxis(layout.featureAxis, shape.length) ? featureNamesOf(value) : undefined;
  const zeros = (): Float64Array => new Float64Array(sizeOf(layout.shape));
  return { ...layout, featureNames, counts: zeros(), center: zeros(), spread: zeros() };
}

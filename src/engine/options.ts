// The options that all statistics share, and their rules.
import {
  aFunction,
  aName,
  aPositiveInteger,
  aPositiveNumber,
  checkExclusive,
  checkOptions,
  isObject,
  numberRule,
  oneOf,
  within,
  type Rule,
  type Rules,
} from '../checks/index.js';
import { aFeatureAxis, type Absent, type FeatureAxisOption, type Value } from '../tensor/index.js';
import type { GivenStats } from './snapshot.js';

/** What to do with NaN and ±Infinity: let them show in the results, leave them out and count them, or fail. */
export type NonFinite = 'propagate' | 'skip' | 'error';

/** The inputs that arrived less than `duration` ms ago, by `clock` (an RxJS `TimestampProvider`; by default the wall clock). */
export interface TimeWindow {
  readonly duration: number;
  readonly clock?: { now(): number };
}

/** The last `n` inputs, or those of a span of time. */
export type Window = number | TimeWindow;

/** An observable whose values do not matter. */
export interface Notifier {
  subscribe(observer: { next(): void; error(error: unknown): void }): { unsubscribe(): void };
}

/**
 * Weights or a mask: a number, a tensor of the data's rank (it broadcasts), or a lower-rank one that matches the
 * leading sample axes. For a record, one for all keys or a record by key.
 */
export type Weights = Value | { readonly [key: string]: Value | Absent } | object;

/** How values are read. */
export interface ReadingOptions<Axis = FeatureAxisOption> {
  /** The axes that are kept; all others hold samples. By default `-1`, and `'all'` for the two means. */
  readonly featureAxis?: Axis;
  /** By default `'propagate'`, so that divergence shows. */
  readonly nonFinite?: NonFinite;
}

/** The options of the two means, which every statistic has too. Callbacks get the input as it was before `select`. */
export interface MeanOptions<T, Axis = FeatureAxisOption> extends ReadingOptions<Axis> {
  /** Frequency weights, finite and at least 0. Weight 0 acts as a mask. */
  readonly weight?: (input: T) => Weights;
  /** Zero leaves a value out, even a NaN. */
  readonly mask?: (input: T) => Weights | Absent;
  /** Start empty when this observable fires, or when this function's result changes. */
  readonly resetOn?: Notifier | ((input: T) => unknown);
}

/** How the past is forgotten. */
export interface ForgettingOptions {
  /** A skipped or masked input still takes its place in the window. */
  readonly window?: Window;
  /** In [0, 1): earlier weights are multiplied by it at each input that brings a sample. Not with `window`. */
  readonly decay?: number;
}

/** The options of every statistic that emits snapshots. */
export interface ScanOptions<T, Axis = FeatureAxisOption> extends MeanOptions<T, Axis>, ForgettingOptions {
  /** A snapshot to go on from, whose `featureAxis` becomes the default. Not with `window`. */
  readonly resumeFrom?: GivenStats;
  /** Names the data in a merge; by default random. Name it where a run may start again. */
  readonly origin?: string;
}

/** The option that picks what to measure. */
export interface Selecting<T, Selected> {
  /** A result of `null` or `undefined` emits nothing. */
  readonly select: (input: T) => Selected;
}

/** Marks options with no callback: an operator made from them does not depend on the type of its input. */
export interface WithoutCallbacks {
  readonly select?: undefined;
  readonly weight?: undefined;
  readonly mask?: undefined;
  readonly resetOn?: Notifier;
}

/** Checked options of any statistic, with the user's types forgotten. */
export type Settings = ScanOptions<unknown> & Partial<Selecting<unknown, unknown>>;

const timeWindowRules: Rules<TimeWindow> = {
  duration: aPositiveNumber,
  clock: { expected: 'an object with now()', hasType: (clock) => typeof (clock as typeof Date)?.now === 'function' },
};

export const aWindow: Rule = {
  expected: 'a positive integer or {duration}',
  hasType(value) {
    if (isObject(value)) within('window', () => checkOptions(value, timeWindowRules, ['duration']));
    return isObject(value) || typeof value === 'number';
  },
  inRange: (value: Window) => isObject(value) || aPositiveInteger.inRange!(value as never),
  hint(value) {
    if (value === Infinity) return 'for all inputs use scanMoments() with no window';
    return typeof value === 'number' && value > 0 && value < 1 ? `to decay use smoothedMean(${value})` : undefined;
  },
};

export const aDecay: Rule = {
  .../* @__PURE__ */ numberRule('in [0, 1)', (value) => value >= 0 && value < 1),
  hint: (value) =>
    Number.isInteger(value) && (value as number) > 1
      ? `for the last ${value} inputs use a window, as in windowedMean(${value})`
      : undefined,
};

export const aReset: Rule = {
  expected: 'an observable or a function',
  hasType: (value) => typeof value === 'function' || typeof (value as Notifier)?.subscribe === 'function',
};

export const readingRules: Rules<ReadingOptions> = {
  featureAxis: aFeatureAxis,
  nonFinite: /* @__PURE__ */ oneOf('propagate', 'skip', 'error'),
};

export const forgettingRules: Rules<ForgettingOptions> = { window: aWindow, decay: aDecay };

export const meanRules: Rules<MeanOptions<unknown> & Selecting<unknown, unknown>> = {
  select: aFunction,
  ...readingRules,
  weight: aFunction,
  mask: aFunction,
  resetOn: aReset,
};

export const scanRules: Rules<Settings> = {
  ...meanRules,
  ...forgettingRules,
  resumeFrom: { expected: 'a snapshot or a record of snapshots', hasType: isObject },
  origin: aName,
};

/** Checks a statistic's options against its rules and one another, and copies them. */
export function readSettings<Extra = unknown>(
  options: unknown,
  rules: Readonly<Record<string, Rule>>,
  required?: readonly string[],
): Settings & Extra {
  checkOptions(options, rules, required);
  const settings = { ...(options as Settings & Extra) };
  checkExclusive<Settings>(settings, 'window', 'decay', 'choose one way to forget');
  checkExclusive<Settings>(settings, 'window', 'resumeFrom', 'a snapshot does not hold the inputs of a window');
  return settings;
}

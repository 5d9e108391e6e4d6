// The options that all statistics share, and their rules.
import {
  aName,
  aPositiveInteger,
  checkExclusive,
  checkOptions,
  isObject,
  isSubscribable,
  oneOf,
  typeError,
  type Rule,
  type Rules,
} from '../checks/index.js';
import { aFeatureAxis, type Absent, type FeatureAxisOption, type Value } from '../tensor/index.js';
import { forgettingRules, type ForgettingOptions } from './forgetting.js';
import type { GroupKeys, Grouping } from './groups.js';
import { freezeNames, someFeatureNames, type NamingOptions } from './names.js';
import { anEmit, type Emit } from './emit.js';
import type { GivenStats } from './snapshot.js';
import type { NonFinite } from './statistic.js';
import { aSelect, type Select, type Selector } from './selection.js';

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

/** When a statistic starts afresh, and when it emits. */
export interface StreamOptions<T> {
  /** Start empty when this observable fires, or this function's result changes. `null` and `undefined` are no change. */
  readonly resetOn?: Notifier | ((input: T) => unknown);
  /**
   * `'each'` input (the default), only the `'last'` result, `{every: n}` inputs, or at most one in `{interval: ms}`. No
   * result is made in between. What is pending is emitted before a reset, at completion and before an error.
   * Small batches are then summed together, so results agree with `'each'` to rounding, not to the bit.
   */
  readonly emit?: Emit;
}

/** The options that the two means and every statistic have. Callbacks get the input as it was before `select`. */
export interface MeasuringOptions<T, Axis = FeatureAxisOption> extends ReadingOptions<Axis>, StreamOptions<T> {
  /** Frequency weights, finite and at least 0. Weight 0 acts as a mask. */
  readonly weight?: (input: T) => Weights;
  /** Zero leaves a value out, even a NaN. */
  readonly mask?: (input: T) => Weights | Absent;
}

/** The options by which a run goes on from another, and is told from others. */
export interface RunOptions {
  /** A snapshot to go on from, whose `featureAxis` becomes the default. Not with `window`. */
  readonly resumeFrom?: GivenStats;
  /** Names the data in a merge; by default random. Name it where a run may start again. */
  readonly origin?: string;
}

/** The options of every statistic of one tensor that emits snapshots. */
export interface ScanOptions<T, Axis = FeatureAxisOption>
  extends MeasuringOptions<T, Axis>, ForgettingOptions, RunOptions, NamingOptions {}

/** The option that picks what to measure. */
export interface Selecting<T, Selected> {
  /** A result of `null` or `undefined` emits nothing. A stream in which no input gives anything fails at its end. */
  readonly select: (input: T) => Selected;
}

/** The same option as a name. */
export interface SelectingByName<Name> {
  /** A metric of log entries, or a field of records. A stream in which no input has it fails. */
  readonly select: Name;
}

/** Marks options with no callback: an operator made from them does not depend on the type of its input. */
export interface WithoutCallbacks {
  readonly select?: undefined;
  readonly weight?: undefined;
  readonly mask?: undefined;
  readonly groupBy?: undefined;
  readonly resetOn?: Notifier;
}

/** Checked options of any statistic, with the user's types forgotten. */
export interface Settings extends ScanOptions<unknown>, Grouping<unknown, GroupKeys> {
  readonly select?: Select;
  /** In place of `select`, where the user picks several values under other names. */
  readonly startSelector?: () => Selector;
}

/** `select` takes a name, so one is easily given to the other callbacks too. */
const readThatField: Rule['hint'] = (value) =>
  typeof value === 'string' ? `for that field, write (input) => input[${JSON.stringify(value)}]` : undefined;

export const aCallback: Rule = {
  expected: 'a function',
  hasType: (value) => typeof value === 'function',
  hint: readThatField,
};

const aReset: Rule = {
  expected: 'an observable or a function',
  hasType: (value) => typeof value === 'function' || isSubscribable(value),
  hint: readThatField,
};

export const readingRules: Rules<ReadingOptions> = {
  featureAxis: aFeatureAxis,
  nonFinite: /* @__PURE__ */ oneOf('propagate', 'skip', 'error'),
};

export const streamRules: Rules<StreamOptions<unknown> & Grouping<unknown, GroupKeys>> = {
  resetOn: aReset,
  groupBy: aCallback,
  maxGroups: aPositiveInteger,
  emit: anEmit,
};

export const runRules: Rules<RunOptions> = {
  resumeFrom: { expected: 'a snapshot or a record of snapshots', hasType: isObject },
  origin: aName,
};

export const measuringRules: Rules<
  MeasuringOptions<unknown> & Selecting<unknown, unknown> & Grouping<unknown, GroupKeys>
> = {
  select: aSelect,
  ...readingRules,
  weight: aCallback,
  mask: aCallback,
  ...streamRules,
};

// A bundler drops this call if it is unused, which it does not do for a spread.
export const scanRules: Rules<Omit<Settings, 'startSelector'>> = /* @__PURE__ */ Object.assign(
  { featureNames: someFeatureNames },
  measuringRules,
  forgettingRules,
  runRules,
);

/** The rules of a call that has all of some options but these. */
export const without = (rules: Readonly<Record<string, Rule>>, ...names: readonly string[]): Record<string, Rule> =>
  Object.fromEntries(Object.entries(rules).filter(([name]) => !names.includes(name)));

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
  if (settings.maxGroups !== undefined && settings.groupBy === undefined) {
    throw typeError('expected groupBy, as maxGroups is set, got none; add groupBy, or leave maxGroups out');
  }
  const { featureNames } = settings;
  return featureNames === undefined ? settings : { ...settings, featureNames: freezeNames(featureNames) };
}

import type { OperatorFunction } from 'rxjs';
import { aFunction, checkOptions, typeError, within } from '../src/core/checks/index.js';
import {
  customStatistic,
  customSummarizer,
  isDefinition,
  type CustomSnapshot,
  type CustomStatistic,
  type StatisticDefinition,
} from '../src/statistics/index.js';
import {
  aSelect,
  Engine,
  fadingNonFinite,
  forgettingRules,
  readSettings,
  runRules,
  startScan,
  streamRules,
  type ByGroup,
  type ForgettingOptions,
  type Grouping,
  type GroupKeys,
  type NameIn,
  type RunOptions,
  type Selecting,
  type SelectingByName,
  type Settings,
  type StreamOptions,
} from '../src/core/engine/index.js';
import type { Absent } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanStats`. */
export type CustomScanOptions<T> = ForgettingOptions & StreamOptions<T>;

type SelectOption<T, Selected> = Selecting<T, Selected | Absent> | SelectingByName<NameIn<T>>;

function readCustomSettings(statistic: CustomStatistic<never, unknown>, options: unknown): Settings {
  // A statistic may be an instance, or carry more than these.
  const methods = { of: statistic?.of, merge: statistic?.merge, scale: statistic?.scale };
  within('statistic', () =>
    checkOptions(methods, { of: aFunction, merge: aFunction, scale: aFunction }, ['of', 'merge']),
  );
  const settings = readSettings(options, { select: aSelect, ...forgettingRules, ...streamRules, ...runRules });
  if (settings.decay !== undefined && methods.scale === undefined) {
    throw typeError(
      'expected a statistic with scale(summary, factor), as decay is set, got none; add it or use a window',
    );
  }
  if ((settings.resumeFrom ?? settings.origin) !== undefined && !isDefinition(statistic)) {
    throw typeError(
      'expected a named statistic, as resumeFrom or origin is set, got a bare one; make it with defineStatistic()',
    );
  }
  return settings;
}

/**
 * Emits a summary of your own, with the windows, decay, groups and resets of the built-in statistics.
 * `merge` always gets the older summary first. A `null` or `undefined` input, or result of `select`, emits nothing.
 * What is emitted may be held for later merges, so do not change it.
 *
 * A statistic from `defineStatistic` gives snapshots, with the summary as their `value`. A bare `{of, merge}` gives the
 * summaries themselves.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanStats } from 'rxjs-metrics';
 *
 * const greatest = { of: (loss: number) => loss, merge: Math.max };
 * of(9, 2, 4, 1).pipe(scanStats(greatest, { window: 2 })).subscribe(console.log); // → 9, 9, 4, 4
 * ```
 */
export function scanStats<T, Selected, State, Group extends GroupKeys = never>(
  statistic: StatisticDefinition<Selected, State>,
  options: CustomScanOptions<T> & RunOptions & Grouping<T, Group> & SelectOption<T, Selected>,
): OperatorFunction<T, ByGroup<Group, CustomSnapshot<State>>>;
/** Emits snapshots of your own statistic of the inputs themselves. */
export function scanStats<T, State, Group extends GroupKeys = never>(
  statistic: StatisticDefinition<NonNullable<T>, State>,
  options?: CustomScanOptions<NonNullable<T>> & RunOptions & Grouping<NonNullable<T>, Group>,
): OperatorFunction<T | Absent, ByGroup<Group, CustomSnapshot<State>>>;
/** Emits your own summary of what `select` picks from each input. */
export function scanStats<T, Selected, State, Group extends GroupKeys = never>(
  statistic: CustomStatistic<Selected, State>,
  options: CustomScanOptions<T> & Grouping<T, Group> & SelectOption<T, Selected>,
): OperatorFunction<T, ByGroup<Group, State>>;
/** Emits your own summary of the inputs themselves. */
export function scanStats<T, State, Group extends GroupKeys = never>(
  statistic: CustomStatistic<NonNullable<T>, State>,
  options?: CustomScanOptions<NonNullable<T>> & Grouping<NonNullable<T>, Group>,
): OperatorFunction<T | Absent, ByGroup<Group, State>>;
export function scanStats(
  statistic: CustomStatistic<unknown, unknown>,
  options?: unknown,
): OperatorFunction<never, unknown> {
  return accumulate(
    'scanStats',
    () => readCustomSettings(statistic, options),
    (settings) =>
      isDefinition(statistic)
        ? startScan(customStatistic(statistic), settings)
        : new Engine(fadingNonFinite(customSummarizer(statistic)), settings, {
            present: ({ retention }) => retention.total?.value,
          }),
  );
}

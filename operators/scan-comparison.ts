import type { OperatorFunction } from 'rxjs';
import {
  aSelect,
  readSettings,
  scanRules,
  startScan,
  without,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type NameIn,
  type NonFinite,
  type ScanOptions,
  type Select,
} from '../src/core/engine/index.js';
import { comparisonStatistic, ScoreSelection, type PairedComparison, type Scores } from '../src/statistics/index.js';
import { aLevel, DEFAULT_LEVEL } from '../src/statistics/intervals/level.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanComparison`, besides `groupBy`. */
export interface ScanComparisonOptions<T> extends Omit<ScanOptions<T>, 'featureAxis' | 'featureNames' | 'nonFinite'> {
  /** The first score, often the baseline's: a metric of log entries, a field of records, or a function. */
  readonly a: NameIn<T> | ((input: T) => Scores);
  /** The second score of the same item, or items. */
  readonly b: NameIn<T> | ((input: T) => Scores);
  /** Of the interval and of `higher`. By default 0.95. */
  readonly level?: number;
  /** By default `'skip'`: an item with a score that is NaN or infinite is left out, as if it lacked that score. */
  readonly nonFinite?: NonFinite;
}

/**
 * Compares two scores of the same items, such as two prompts' marks on the same questions. An item that lacks either score
 * is left out, and counted in `skipped`.
 *
 * `low`, `high` and `pValue` are for one look at the end. `higher` may be read at every input: where a and b could be
 * swapped without changing their distribution, the chance that it is ever set is at most 1 − `level`. It waits for 20
 * items, is never set under a window or a decay, and may be unset again if you go on. The items must come in random order.
 *
 * With no items the values are NaN. One item that is no mark gives an infinite interval and a NaN `pValue`.
 *
 * @throws `TypeError` if `a` or `b` never gives a score; `ShapeError` for lists of different lengths.
 *
 * @example
 * ```ts
 * import { last, map, range, takeWhile } from 'rxjs';
 * import { scanComparison } from 'rxjs-metrics';
 *
 * range(0, 1000)
 *   .pipe(
 *     map((question) => ({ old: question % 2 === 0, new: question % 8 !== 0 })),
 *     scanComparison({ a: 'old', b: 'new' }),
 *     takeWhile(({ higher }) => !higher, true),
 *     last(),
 *   )
 *   .subscribe(({ higher, count }) => console.log(higher, count)); // → b 40
 * ```
 */
export function scanComparison<T, Group extends GroupKeys = never>(
  options: ScanComparisonOptions<T> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, PairedComparison>>;
export function scanComparison(options: unknown): OperatorFunction<never, unknown> {
  const rules = {
    a: aSelect,
    b: aSelect,
    level: aLevel,
    ...without(scanRules, 'select', 'featureAxis', 'featureNames'),
  };
  return accumulate(
    'scanComparison',
    () => readSettings<{ a: Select; b: Select; level?: number }>(options, rules, ['a', 'b']),
    (settings) => {
      const { level = DEFAULT_LEVEL, nonFinite = 'skip', window, decay } = settings;
      const statistic = comparisonStatistic(level, (window ?? decay) !== undefined);
      return startScan(statistic, { ...settings, nonFinite, startSelector: () => new ScoreSelection(settings) });
    },
  );
}

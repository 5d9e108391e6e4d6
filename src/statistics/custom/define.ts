import { aFunction, aName, checkOptions, within, type Rule } from '../../core/checks/index.js';
import type { NamedMerge, SnapshotBase } from '../../core/engine/index.js';

/** A statistic of your own, as a summary that can be merged. None of the three may change its arguments. */
export interface CustomStatistic<Measured, State> {
  /** The summary of one input. It must not keep memory that the source reuses. */
  readonly of: (input: Measured) => State;
  /** Must be associative; it need not be commutative. */
  readonly merge: (older: State, newer: State) => State;
  /** The summary with every weight multiplied by `factor`. Only `decay` needs it. */
  readonly scale?: (summary: State, factor: number) => State;
}

/** What `defineStatistic` gives: for `scanStats`, and for the `statistics` of `mergeStats`. */
export interface StatisticDefinition<Measured, State> extends CustomStatistic<Measured, State> {
  readonly name: string;
  /** Tells it from a bare `{of, merge}` that happens to have a name. */
  readonly definedBy: 'defineStatistic';
}

/** A snapshot of a statistic that `defineStatistic` made. */
export interface CustomSnapshot<State = unknown> extends SnapshotBase {
  readonly kind: 'custom';
  readonly name: string;
  /** The samples: the rows of each tensor of rank 2 or more, and one for any other input. */
  readonly count: number;
  /** Your summary. It is `undefined` while nothing is held, as when a window has drained. */
  readonly value: State;
}

export const isDefinition = (statistic: unknown): statistic is StatisticDefinition<unknown, unknown> =>
  (statistic as Partial<StatisticDefinition<unknown, unknown>> | undefined)?.definedBy === 'defineStatistic';

/** The option by which a merge learns of your own statistics. */
export interface DefinitionsOption {
  /** What `defineStatistic` gave for the statistics of your own that are to be merged. */
  readonly statistics?: readonly NamedMerge[];
}

export const someDefinitions: Rule = {
  expected: 'a list of what defineStatistic() gives, with different names',
  hasType: (list) => Array.isArray(list) && list.every(isDefinition),
  inRange: (list: readonly NamedMerge[]) => new Set(list).size === new Set(list.map(({ name }) => name)).size,
};

/**
 * Names a statistic of your own, so that `scanStats` emits snapshots of it. They resume, save, load and cross ports and
 * NATS like any other, and `mergeStats({statistics: [definition]})` merges them. The summary must be plain data:
 * numbers, strings, booleans, `null`, arrays, typed arrays and records of those.
 *
 * @example
 * ```ts
 * import { last, of } from 'rxjs';
 * import { defineStatistic, scanStats } from 'rxjs-metrics';
 *
 * const longest = defineStatistic({ name: 'longest', of: (text: string) => text.length, merge: Math.max });
 * of('a', 'abc', 'ab').pipe(scanStats(longest), last()).subscribe(({ value }) => console.log(value)); // → 3
 * ```
 */
export function defineStatistic<Measured, State>(
  statistic: CustomStatistic<Measured, State> & { readonly name: string },
): StatisticDefinition<Measured, State> {
  const rules = { name: aName, of: aFunction, merge: aFunction, scale: aFunction };
  within('defineStatistic', () => checkOptions(statistic, rules, ['name', 'of', 'merge']));
  const { name, of, merge, scale } = statistic;
  return Object.freeze({ name, of, merge, scale, definedBy: 'defineStatistic' });
}

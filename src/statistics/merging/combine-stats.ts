import { checkOptions, isObject, typeError, within } from '../../core/checks/index.js';
import { snapshotsIn } from '../../core/engine/index.js';
import { someDefinitions, type DefinitionsOption } from '../custom/define.js';
import type { StatsLike } from '../registry.js';
import { MergedTotal } from './merged-total.js';

/**
 * The statistics of disjoint data taken together, as accurate as one pass over all of it. Every argument counts,
 * whatever its origin; records combine key by key, and a part with no samples changes nothing. Parts of a
 * half-life or a time window are aged to the newest among them. The result has no origin.
 *
 * @throws `ShapeError` for parts with different features; `TypeError` for different kinds; `RangeError` for different
 * settings, or a part with no `count`.
 *
 * @example
 * ```ts
 * import { combineStats, moments } from 'rxjs-metrics';
 *
 * const { count, mean } = combineStats(moments([1, 2, 3], { featureAxis: null }), moments(10));
 * console.log(count, mean); // → 4 4
 * ```
 */
export function combineStats<S extends StatsLike<S>>(...parts: readonly S[]): S;
/** The same for statistics of your own, whose definitions come last. */
export function combineStats<S extends StatsLike<S>>(...parts: readonly [...S[], DefinitionsOption]): S;
export function combineStats(...args: readonly unknown[]): unknown {
  const last = args.at(-1);
  const options = isObject(last) && Array.isArray(last.statistics) ? (last as DefinitionsOption) : undefined;
  const parts = options ? args.slice(0, -1) : args;
  within('combineStats', () => checkOptions(options, { statistics: someDefinitions }));
  if (parts.length === 0) throw typeError('combineStats: expected at least one snapshot, got none');
  const merged = new MergedTotal(options?.statistics);
  parts.forEach((part, index) =>
    within(`combineStats: argument ${index}`, () => merged.addSeparate(snapshotsIn(part))),
  );
  return merged.total();
}

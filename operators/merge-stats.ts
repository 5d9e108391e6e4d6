import { from, merge, type MonoTypeOperatorFunction, type Observable, type ObservableInput } from 'rxjs';
import { aName, checkOptions, describe, isObject, typeError, within } from '../src/core/checks/index.js';
import {
  MergedTotal,
  someDefinitions,
  type AnySnapshot,
  type AnyStats,
  type DefinitionsOption,
  type StatsLike,
} from '../src/statistics/index.js';
import { isSnapshotLike, randomOrigin, startRun, toPlaceholder } from '../src/core/engine/index.js';
import { gatherStores, readFrom } from '../src/statistics/merging/provenance.js';
import { isLive } from './plumbing/is-live.js';
import { mapInputs } from './plumbing/map-inputs.js';

/** The options of `mergeStats`. */
export interface MergeStatsOptions extends DefinitionsOption {
  /** The origin of the totals, for merges that nest; by default random. */
  readonly origin?: string;
}

/** Loaded statistics are often typed more loosely than the source's. Whether they fit shows when they are merged. */
type Joinable<S> = S | AnyStats | (S extends AnySnapshot ? never : { readonly [Key in keyof S]?: AnySnapshot });
type Other<S> = Joinable<S> | ObservableInput<Joinable<S>>;

const isStream = (value: unknown): value is ObservableInput<AnyStats> =>
  typeof value === 'object' &&
  (isLive(value) || Symbol.iterator in Object(value) || Symbol.asyncIterator in Object(value));

const isStats = (value: unknown): value is AnyStats =>
  isSnapshotLike(toPlaceholder(value)) || (isObject(value) && Object.values(value).some(isSnapshotLike));

function readOptions(options: MergeStatsOptions | undefined): MergeStatsOptions {
  checkOptions(options, { origin: aName, statistics: someDefinitions });
  return { ...options };
}

/**
 * Emits the total after each snapshot (or record of them) of the source and of any `others`, which may also be plain
 * snapshots. It keeps only the newest snapshot of each origin, so cumulative streams, repeats and any order of arrival
 * give the right total. Different origins must cover different data; a total beside one of its own parts is an error.
 *
 * A snapshot with no origin is a separate batch, added each time that it arrives. A later run of a named origin
 * replaces the earlier one, and a resumed run replaces those that it descends from. It waits for no worker, and keeps
 * the last snapshot of those that have finished. An update costs O(log origins). Named features merge by name, and a
 * group leaves the total when no origin has it any more. Parts are aged to the newest time among them, so their clocks
 * must agree: weights halve by their half-life, and a part leaves once its whole time window has passed.
 *
 * @example
 * ```ts
 * import { merge, of } from 'rxjs';
 * import { mergeStats, scanMoments } from 'rxjs-metrics';
 *
 * merge(of(1, 2, 3).pipe(scanMoments()), of(10).pipe(scanMoments()))
 *   .pipe(mergeStats())
 *   .subscribe(({ mean }) => console.log(mean)); // → 1, 1.5, 2, 4
 * ```
 */
export function mergeStats(
  options?: MergeStatsOptions & { readonly kind?: undefined },
): <S extends StatsLike<S>>(source: Observable<S>) => Observable<S>;
/** Emits the total over the source and the other streams or snapshots. */
export function mergeStats<S extends StatsLike<S>>(
  ...others: Other<NoInfer<S>>[] | [...Other<NoInfer<S>>[], MergeStatsOptions]
): MonoTypeOperatorFunction<S>;
export function mergeStats(...args: unknown[]): MonoTypeOperatorFunction<AnyStats> {
  const snapshots: AnyStats[] = [];
  const streams: Observable<AnyStats>[] = [];
  let options: MergeStatsOptions = {};
  within('mergeStats', () =>
    args.forEach((arg, place) => {
      if (isStream(arg)) streams.push(from(arg));
      else if (isStats(arg)) snapshots.push(arg);
      else if (place === args.length - 1 && (arg === undefined || isObject(arg))) options = readOptions(arg);
      else throw typeError(`expected streams of snapshots and then options, got ${describe(arg)}`);
    }),
  );

  // Plain snapshots go in first, so that every total includes them.
  return (source) =>
    mapInputs('mergeStats', merge(snapshots, source, ...streams), () => {
      const merged = new MergedTotal(options.statistics);
      const origin = options.origin ?? randomOrigin();
      const run = startRun();
      const stores = new Set<string>();
      return (stats, position) => {
        if (stats === null || stats === undefined) return undefined;
        merged.update(stats);
        gatherStores(stats, stores);
        return readFrom(merged.total({ origin, run, position }) as AnyStats, stores);
      };
    });
}

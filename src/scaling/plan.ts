import { describe, rangeError, withinKey } from '../core/checks/index.js';
import type { Affine } from '../core/kernels/index.js';
import { snapshotsIn, type KeyedSnapshot, type Layout, type SnapshotBase } from '../core/engine/index.js';
import type { ScalerOptions } from './options.js';

/** What a kind of scaler makes of one snapshot: `(x − center) / spread`, stretched to `range` if there is one. */
export interface Fit extends Layout {
  /** For each feature. Where it is 0 the feature is left as it is. */
  readonly counts: Float64Array;
  readonly center: Float64Array;
  /** Never 0: a constant feature has 1. */
  readonly spread: Float64Array;
  readonly range?: readonly [number, number];
  /** The statistics' own, which the option overrides. */
  readonly inputScale?: number;
}

/** How to scale one tensor. */
export interface Plan extends Layout {
  readonly affine: Affine;
}

/** The plans by key, or a single one under `undefined`. */
export type Plans = ReadonlyMap<string | undefined, Plan>;

/** The snapshot for each field to scale, or for the whole input. It is `undefined` for a key that has none. */
export function chooseSnapshots(stats: unknown, keys?: readonly string[]): KeyedSnapshot<SnapshotBase | undefined>[] {
  const entries = snapshotsIn(stats);
  if (keys === undefined) return entries;
  const byKey = new Map(entries);
  return keys.map((key) => [key, byKey.get(undefined) ?? byKey.get(key)]);
}

/** Whether there is something to scale by, for every field. */
export function isUsable(chosen: readonly KeyedSnapshot<SnapshotBase | undefined>[]): chosen is KeyedSnapshot[] {
  return chosen.length > 0 && chosen.every(([, snapshot]) => snapshot !== undefined && snapshot.count !== 0);
}

export function planOf(fit: Fit, options: ScalerOptions): Plan {
  const { shape, featureAxis, counts, center, spread, range } = fit;
  const [base, top] = range ?? [0, 1];
  for (let feature = 0; feature < counts.length; feature++) {
    if (counts[feature] !== 0) continue;
    center[feature] = base;
    spread[feature] = top - base;
  }
  const { inputScale = fit.inputScale ?? 1, clip = Infinity } = options;
  return { shape, featureAxis, affine: { center, spread, inputScale, base, top, clip, mayRound: !range } };
}

/** Plans from statistics that will not change, and so must have samples. */
export function frozenPlans(stats: unknown, fit: (snapshot: SnapshotBase) => Fit, options: ScalerOptions): Plans {
  const chosen = chooseSnapshots(stats, options.keys);
  if (chosen.length === 0) throw rangeError('expected statistics, got an empty record');
  const plans = new Map<string | undefined, Plan>();
  for (const [key, snapshot] of chosen) {
    withinKey(key, () => {
      if (snapshot === undefined) throw rangeError(`expected statistics for each of keys, got ${describe(stats)}`);
      if (snapshot.count === 0)
        throw rangeError('expected statistics with samples, got count 0; gather them from data first');
      plans.set(key, planOf(fit(snapshot), options));
    });
  }
  return plans;
}

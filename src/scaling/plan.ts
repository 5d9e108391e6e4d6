import { describe, isObject, rangeError, typeError, withinKey } from '../core/checks/index.js';
import type { Affine } from '../core/kernels/index.js';
import {
  expectKind,
  featureLabel,
  flatValues,
  shapeOfValues,
  snapshotsIn,
  type KeyedSnapshot,
  type Layout,
  type SnapshotBase,
} from '../core/engine/index.js';
import { findColumns, type Figure } from '../core/tensor/index.js';
import type { Moments } from '../statistics/index.js';
import type { ScalerOptions } from './options.js';

/** What a kind of scaler makes of one snapshot: `(x − center) / spread`, stretched to `range` if there is one. */
export interface Fit extends Layout {
  /** For each feature. Where it is 0 the feature is left as it is. */
  readonly counts: Float64Array;
  readonly center: Float64Array;
  /** Never 0: a constant feature has 1. */
  readonly spread: Float64Array;
  readonly range?: readonly [number, number];
  /** Whether results are held to `range`. */
  readonly clipsToRange?: boolean;
  /** The statistics' own, which the option overrides. */
  readonly inputScale?: number;
}

/** What every kind of scaler takes from a snapshot as it is. The scaler has its own copy. */
export const featuresOf = (snapshot: SnapshotBase & { counts: Figure }): Omit<Fit, 'center' | 'spread'> => ({
  shape: shapeOfValues(snapshot.counts).slice(),
  featureAxis: snapshot.featureAxis.slice(),
  featureNames: snapshot.featureNames?.slice(),
  counts: flatValues(snapshot.counts),
});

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
  const { shape, featureAxis, featureNames, counts, center, spread, range } = fit;
  const [base, top] = range ?? [0, 1];
  for (let feature = 0; feature < counts.length; feature++) {
    if (counts[feature] === 0) {
      center[feature] = base;
      spread[feature] = top - base;
    } else if (!Number.isFinite(center[feature]) || !Number.isFinite(spread[feature])) {
      throw rangeError(
        `expected finite statistics, got NaN or Infinity for ${featureLabel(feature, featureNames)}; ` +
          "to leave missing values out, gather them with nonFinite: 'skip'",
      );
    }
  }
  const { inputScale = fit.inputScale ?? 1, clip = Infinity } = options;
  const [floor, ceiling] = fit.clipsToRange ? [Math.max(base, -clip), Math.min(top, clip)] : [-clip, clip];
  return {
    shape,
    featureAxis,
    featureNames,
    affine: { center, spread, inputScale, base, top, floor, clip: ceiling, mayRound: !range },
  };
}

/** Just these features of a fit, in this order. One with no names goes by position, and is given them. */
export function withFeatures(fit: Fit, names: readonly string[] | undefined): Fit {
  if (names === undefined) return fit;
  const columns = fit.featureNames && findColumns(fit.featureNames, names);
  if (columns === undefined) return fit.counts.length === names.length ? { ...fit, featureNames: names } : fit;
  const pick = (values: Float64Array): Float64Array => Float64Array.from(columns, (column) => values[column]);
  const shape = fit.shape.length === 1 ? [names.length] : fit.shape;
  const { counts, center, spread } = fit;
  return { ...fit, shape, featureNames: names, counts: pick(counts), center: pick(center), spread: pick(spread) };
}

/** A `featureAxis` that applies to none of the statistics would silently leave the data on another axis. */
function checkFeatureAxisApplies({ featureAxis, keys = [] }: ScalerOptions, stats: unknown, plans: Plans): void {
  if (isObject(featureAxis)) {
    const known = [...snapshotsIn(stats).map(([key]) => key), ...keys];
    const unknownKey = Object.keys(featureAxis).find((key) => !known.includes(key));
    if (unknownKey === undefined) return;
    throw typeError(`expected featureAxis to name fields that are scaled, got ${describe(unknownKey)}; leave it out`);
  }
  if (featureAxis === undefined || featureAxis === null || [...plans.values()].some(({ shape }) => shape.length > 0)) {
    return;
  }
  throw typeError(
    `expected no featureAxis for statistics of one number, got ${describe(featureAxis)}; ` +
      'leave it out, or gather the statistics with it',
  );
}

/** What a kind of scaler makes of the snapshot of one key. */
export type Fitter = (snapshot: SnapshotBase, key: string | undefined) => Fit;

/** Plans from statistics that will not change, and so must have samples. */
export function frozenPlans(stats: unknown, fit: Fitter, options: ScalerOptions): Plans {
  const chosen = chooseSnapshots(stats, options.keys);
  if (chosen.length === 0) throw rangeError('expected statistics, got an empty record');
  const plans = new Map<string | undefined, Plan>();
  for (const [key, snapshot] of chosen) {
    withinKey(key, () => {
      if (snapshot === undefined) throw rangeError(`expected statistics for each of keys, got ${describe(stats)}`);
      if (snapshot.count === 0)
        throw rangeError('expected statistics with samples, got count 0; gather them from data first');
      plans.set(key, planOf(fit(snapshot, key), options));
    });
  }
  checkFeatureAxisApplies(options, stats, plans);
  return plans;
}

const ADVICE = 'gather with scanMoments() or a plain fit, or scale by quantiles with robustScaler()';

export const expectMoments = (snapshot: unknown): Moments => expectKind<Moments>(snapshot, 'moments', ADVICE);

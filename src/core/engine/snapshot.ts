import { describe, flatteningAdvice, isObject, isPlainRecord, keyPlace, typeError } from '../checks/index.js';
import { withFeatureNames } from '../tensor/index.js';

/** One subscription under an origin. `mergeStats` reads it to tell which snapshots replace which. */
export interface Run {
  /** Orders the runs of an origin: `started`, unless the run must come after a checkpoint from a faster clock. */
  readonly order: number;
  /** The wall clock at the start, in ms since 1970. */
  readonly started: number;
  /** The runs whose data this one took over through `resumeFrom`. */
  readonly ancestors: readonly { readonly origin: string; readonly order: number }[];
  /** Of a merged total: the runs whose data it holds, so that it is never merged with one of them. */
  readonly parts?: readonly { readonly origin: string; readonly order: number }[];
  /** The latest key of `resetOn`, so that a resumed run notices when it changes. */
  readonly resetKey?: string | number | boolean;
  /** The run has `groupBy`, so each of its records is whole: a group that is not in it has emptied. */
  readonly grouped?: true;
}

/** Where a snapshot comes from, and when. */
export interface Stamp {
  readonly origin: string;
  readonly run: Run;
  readonly position: number;
}

/** Σw² / Σw, for all features or for each. */
export type WeightPerSample = number | Float64Array;

/** How a snapshot forgets, by which a merge ages it. */
export interface Timing {
  /** It is of a window or a decay, so its counts may fall. */
  readonly forgets?: true;
  /** Of a time window or a half-life: the time, by its clock, at which it holds. */
  readonly asOf?: number;
  /** In ms. */
  readonly halfLife?: number;
  /** The length of its time window, in ms. */
  readonly duration?: number;
}

/** What snapshots of every kind have. A snapshot is plain data that is never written again. */
export interface SnapshotBase extends Timing {
  readonly kind: string;
  /** The samples seen: their total weight, for the feature that has most. */
  readonly count: number;
  /** How many samples of equal weight would be as precise: Kish's (Σw)² / Σw², for the feature that has most. */
  readonly effectiveCount: number;
  /** Absent while every weight is 1. `counts` divided by it are the features' effective counts. */
  readonly weightPerSample?: WeightPerSample;
  /** The non-finite values that `nonFinite: 'skip'` left out. */
  readonly skipped: number;
  /** The kept axes as they were given, `'all'` as negative axes, and `[]` for numbers. */
  readonly featureAxis: readonly number[];
  /** A name for each feature, row-major, if it was given any. Named snapshots merge by name. */
  readonly featureNames?: readonly string[];
  /** Names the data that it covers. `mergeStats` keeps the newest snapshot of each origin. */
  readonly origin?: string;
  /** With `position`, it tells `mergeStats` which snapshot of an origin is the newest. */
  readonly run?: Run;
  readonly position?: number;
}

/** One snapshot, or a record of them. */
export type OneOrByKey<Snapshot> = Snapshot | { readonly [key: string]: Snapshot | undefined };

/** The same, where a record may be an interface. Only a promise, a stream and a list are sure to be mistakes. */
export type GivenStats =
  OneOrByKey<SnapshotBase> | (object & { readonly then?: never; readonly subscribe?: never; readonly length?: never });

/**
 * For a parameter: `Snapshot`, or what `loadStats` gives, which the call checks. That is told by being one snapshot or a
 * record, for all that its type says.
 */
export type OrLoaded<Snapshot, Given> = Given & (Snapshot | NoInfer<IfLoaded<Given, Given, never>>);

export type IfLoaded<Stats, Then, Else> = boolean extends IsOne<Stats> ? Then : Else;

type IsOne<Stats> = Stats extends SnapshotBase ? true : false;

/** The fields that are a point among the data, and so may go on to a scaler or another statistic. */
const POINTS = ['mean', 'min', 'max'];

/** Gives a value for each feature the names of those, as `toFeatures` would. Any other shape is left as it is. */
export function namedByFeature<Values>(values: Values, featureNames: readonly string[] | undefined): Values {
  const shape = (values as { shape?: readonly number[] } | undefined)?.shape;
  return shape?.length === 1 ? withFeatureNames(values as Values & object, featureNames) : values;
}

/** Finishes a snapshot that is still being made, with what every kind has. */
export function labelled<Snapshot extends SnapshotBase>(
  snapshot: Snapshot,
  { featureNames }: Pick<SnapshotBase, 'featureNames'>,
  stamp?: Partial<Stamp>,
): Snapshot {
  const fields = snapshot as { -readonly [Name in keyof SnapshotBase]: SnapshotBase[Name] };
  if (featureNames !== undefined) {
    fields.featureNames = featureNames;
    for (const name of POINTS) namedByFeature((snapshot as Record<string, unknown>)[name], featureNames);
  }
  if (stamp?.origin !== undefined) fields.origin = stamp.origin;
  if (stamp?.run !== undefined) fields.run = stamp.run;
  if (stamp?.position !== undefined) fields.position = stamp.position;
  return snapshot;
}

/** Finishes a snapshot that is still being made, with how it forgets. */
export function timed<Snapshot extends Timing>(snapshot: Snapshot, timing: Timing, asOf = timing.asOf): Snapshot {
  const { forgets, halfLife, duration } = timing;
  if (forgets === undefined) return snapshot;
  const fields = snapshot as { -readonly [Name in keyof Timing]: Timing[Name] };
  fields.forgets = forgets;
  if (asOf !== undefined) fields.asOf = asOf;
  if (halfLife !== undefined) fields.halfLife = halfLife;
  if (duration !== undefined) fields.duration = duration;
  return snapshot;
}

/** Goes by fields, as a snapshot may be a structured clone or come from another copy of the library. */
export function isSnapshotLike(value: unknown): value is SnapshotBase {
  return (
    isObject(value) &&
    typeof value.kind === 'string' &&
    typeof value.count === 'number' &&
    Array.isArray(value.featureAxis)
  );
}

/** A snapshot and its key, which is `undefined` outside a record. */
export type KeyedSnapshot<Snapshot = SnapshotBase> = readonly [key: string | undefined, snapshot: Snapshot];

/** The snapshots in one snapshot or a record of them. Anything else is an error. */
export function snapshotsIn(stats: unknown): KeyedSnapshot[] {
  if (isSnapshotLike(stats)) return [[undefined, stats]];
  const advice = 'make them with scanMoments(), moments() or momentsFrom(), and store them with serializeStats()';
  // An instance of a class, such as a RunningMoments or an observable, is the culprit as a whole.
  if (!isObject(stats) || !isPlainRecord(stats)) {
    throw typeError(
      `expected a snapshot or a record of snapshots, got ${describe(stats)}; ${flatteningAdvice(stats) ?? advice}`,
    );
  }
  const entries = Object.entries(stats).filter(([, field]) => field !== undefined && field !== null);
  for (const [key, field] of entries) {
    if (!isSnapshotLike(field))
      throw typeError(`${keyPlace(key)}: expected a snapshot, got ${describe(field)}; ${advice}`);
  }
  return entries as [string, SnapshotBase][];
}

/** Narrows a snapshot to the kind that a call needs. */
export function expectKind<Snapshot extends SnapshotBase>(
  snapshot: unknown,
  kind: Snapshot['kind'],
  advice?: string,
): Snapshot {
  if (isSnapshotLike(snapshot) && snapshot.kind === kind) return snapshot as Snapshot;
  const got = isSnapshotLike(snapshot) ? `one of kind '${snapshot.kind}'` : describe(snapshot);
  throw typeError(`expected a snapshot of kind '${kind}', got ${got}${advice ? `; ${advice}` : ''}`);
}

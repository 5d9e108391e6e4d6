// Every kind of snapshot that can be merged and stored. A new kind joins the one list.
import type { NdArray } from 'ndarray';
import { describe, typeError } from '../checks/index.js';
import { isSnapshotLike, type Kind, type OneOrByKey, type SnapshotBase } from '../engine/index.js';
import { classificationKind } from './classification/index.js';
import { covarianceKind, type Covariance } from './covariance/index.js';
import { customKind } from './custom/index.js';
import { distributionKind } from './distribution/index.js';
import { histogramKind, type Histogram } from './histogram/index.js';
import { momentsKind, type Moments } from './moments/index.js';
import { quantilesKind, type Quantiles } from './quantiles/index.js';
import { regressionKind } from './regression/index.js';

// prettier-ignore
const KINDS = [
  momentsKind,
  quantilesKind,
  histogramKind,
  covarianceKind,
  distributionKind,
  classificationKind,
  regressionKind,
  customKind,
] as const;

/** A snapshot of any kind. Its `kind` tells which. */
export type AnySnapshot = ReturnType<(typeof KINDS)[number]['unpack']>;

/** A snapshot of any kind, or a record of them by key or by group. */
export type AnyStats = OneOrByKey<AnySnapshot | OfTensor<number | NdArray>>;

/** Something for each kind. The compiler holds such a table complete. */
export type ByKind<Result> = { readonly [Of in AnySnapshot as Of['kind']]: (snapshot: Of) => Result };

type OfTensor<V extends number | NdArray> = Moments<V> | Quantiles<V> | Histogram<V> | Covariance<V>;

/** Moments, quantiles, a histogram or a covariance. `AnySnapshot` has the other kinds too. */
export type Snapshot = Moments | Quantiles | Histogram | Covariance;

/** A `Snapshot` or a record of them. `AnyStats` has the other kinds too. */
export type Stats = OneOrByKey<Snapshot | OfTensor<number | NdArray>>;

/** Use as `S extends StatsLike<S>`: it is `AnyStats`, and also takes a record that is declared as an interface. */
export type StatsLike<S> =
  | AnyStats
  | (object & { readonly length?: never } & {
      readonly [Key in keyof S]: AnySnapshot | OfTensor<number | NdArray> | undefined;
    });

export const kindNames = (): string[] => KINDS.map(({ name }) => name);

export function findKind(name: unknown): Kind<SnapshotBase> | undefined {
  return (KINDS as readonly Kind<SnapshotBase>[]).find((kind) => kind.name === name);
}

export function kindOf(snapshot: SnapshotBase): Kind<SnapshotBase> {
  const kind = findKind(snapshot.kind);
  if (kind) return kind;
  throw typeError(`expected a snapshot of kind ${kindNames().join(', ')}, got ${describe(snapshot.kind)}`);
}

export function isSnapshot(value: unknown): value is AnySnapshot {
  return isSnapshotLike(value) && findKind(value.kind) !== undefined;
}

export function byKind<Result>(table: ByKind<Result>, snapshot: AnySnapshot): Result {
  return (table[snapshot.kind] as (snapshot: AnySnapshot) => Result)(snapshot);
}

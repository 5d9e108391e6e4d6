// Every kind of snapshot that can be merged and stored. A new kind joins the types and the two lists.
import type { NdArray } from 'ndarray';
import { describe, typeError } from '../checks/index.js';
import {
  isSnapshotLike,
  type OneOrByKey,
  type SnapshotBase,
  type SnapshotKind,
  type StoredForm,
} from '../engine/index.js';
import { covarianceKind, storedCovariance, type Covariance } from './covariance/index.js';
import { histogramKind, storedHistogram, type Histogram } from './histogram/index.js';
import { momentsKind, storedMoments, type Moments } from './moments/index.js';
import { quantilesKind, storedQuantiles, type Quantiles } from './quantiles/index.js';

type AnyKind<V extends number | NdArray> = Moments<V> | Quantiles<V> | Histogram<V> | Covariance<V>;

/** A snapshot of any kind. Its `kind` tells which. */
export type Snapshot = Moments | Quantiles | Histogram | Covariance;

/** A snapshot or a record of snapshots: what a `scan…` operator emits. */
export type Stats = OneOrByKey<Snapshot | AnyKind<number | NdArray>>;

/** Use as `S extends StatsLike<S>`: it is `Stats`, and also takes a record that is declared as an interface. */
export type StatsLike<S> =
  Stats | (object & { readonly length?: never } & { readonly [Key in keyof S]: AnyKind<number | NdArray> | undefined });

const kinds = [momentsKind, quantilesKind, histogramKind, covarianceKind] as readonly SnapshotKind<SnapshotBase>[];

// Apart from `kinds`, so that an app that merges but does not store bundles none of this.
const forms: { readonly [Kind in Snapshot as Kind['kind']]: StoredForm<Kind> } = {
  moments: storedMoments,
  quantiles: storedQuantiles,
  histogram: storedHistogram,
  covariance: storedCovariance,
};

export const formOf = (kind: string): StoredForm<SnapshotBase> => forms[kind as Snapshot['kind']];

export const kindNames = (): string[] => kinds.map(({ name }) => name);

export function findKind(name: unknown): SnapshotKind<SnapshotBase> | undefined {
  return kinds.find((kind) => kind.name === name);
}

export function kindOf(snapshot: SnapshotBase): SnapshotKind<SnapshotBase> {
  const kind = findKind(snapshot.kind);
  if (kind) return kind;
  throw typeError(`expected a snapshot of kind ${kindNames().join(', ')}, got ${describe(snapshot.kind)}`);
}

export function isSnapshot(value: unknown): value is Snapshot {
  return isSnapshotLike(value) && findKind(value.kind) !== undefined;
}

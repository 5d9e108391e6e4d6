// Every kind of snapshot that can be merged and stored. A new kind joins the type and the list.
import type { NdArray } from 'ndarray';
import { describe, typeError } from '../checks/index.js';
import { isSnapshotLike, type OneOrByKey, type SnapshotBase, type SnapshotKind } from './core/index.js';
import { covarianceKind, type Covariance } from './covariance/index.js';
import { histogramKind, type Histogram } from './histogram/index.js';
import { momentsKind, type Moments } from './moments/index.js';
import { quantilesKind, type Quantiles } from './quantiles/index.js';

type AnyKind<V extends number | NdArray> = Moments<V> | Quantiles<V> | Histogram<V> | Covariance<V>;

/** A snapshot of any kind. Its `kind` tells which. */
export type Snapshot = Moments | Quantiles | Histogram | Covariance;

/** A snapshot or a record of snapshots: what a `scan…` operator emits. */
export type Stats = OneOrByKey<Snapshot | AnyKind<number | NdArray>>;

const kinds = [momentsKind, quantilesKind, histogramKind, covarianceKind] as readonly SnapshotKind<SnapshotBase>[];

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

// Every kind of snapshot that can be merged and stored. A new kind joins the list.
import type { NdArray } from 'ndarray';
import { describe, typeError } from '../core/checks/index.js';
import {
  isSnapshotLike,
  type Kind,
  type OneOrByKey,
  type SnapshotBase,
  type SnapshotTable,
} from '../core/engine/index.js';
import { categoriesKind } from './categories/kind.js';
import { classificationKind } from './classification/kind.js';
import { comparisonKind } from './comparison/kind.js';
import { covarianceKind } from './covariance/kind.js';
import type { Covariance } from './covariance/types.js';
import { customKind } from './custom/statistic.js';
import { distributionKind } from './distribution/kind.js';
import type { Distribution } from './distribution/types.js';
import { histogramKind } from './histogram/kind.js';
import type { Histogram } from './histogram/types.js';
import { momentsKind } from './moments/kind.js';
import type { Moments } from './moments/index.js';
import { profileKind } from './profile/kind.js';
import { quantilesKind } from './quantiles/kind.js';
import type { Quantiles } from './quantiles/index.js';
import { regressionKind } from './regression/kind.js';
import type { Regression } from './regression/types.js';

// prettier-ignore
const KINDS = [
  momentsKind,
  quantilesKind,
  histogramKind,
  covarianceKind,
  distributionKind,
  classificationKind,
  regressionKind,
  comparisonKind,
  categoriesKind,
  profileKind,
  customKind,
] as const;

/** A snapshot of any kind. Its `kind` tells which. */
export type AnySnapshot = Parameters<(typeof KINDS)[number]['pack']>[0];

/** A snapshot of any kind, or a record of them by key or by group. */
export type AnyStats = OneOrByKey<AnySnapshot | OfTensor<number | NdArray>>;

type OfTensor<V extends number | NdArray> =
  Moments<V> | Quantiles<V> | Distribution<V> | Histogram<V> | Covariance<V> | Regression<V>;

/** The same as `AnySnapshot`. */
export type Snapshot = AnySnapshot;

/** The same as `AnyStats`. */
export type Stats = AnyStats;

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

export const columnsOf = (snapshot: AnySnapshot): SnapshotTable => kindOf(snapshot).columns(snapshot);

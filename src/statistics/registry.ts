// Every kind of snapshot that can be merged and stored. A new kind joins the list, and the compiler asks for its form.
import type { NdArray } from 'ndarray';
import { describe, typeError } from '../core/checks/index.js';
import {
  isSnapshotLike,
  type Kind,
  type OneOrByKey,
  type SnapshotBase,
  type StoredForm,
} from '../core/engine/index.js';
import { classificationForm, classificationKind } from './classification/index.js';
import { covarianceForm, covarianceKind, type Covariance } from './covariance/index.js';
import { customForm, customKind } from './custom/index.js';
import { distributionForm, distributionKind } from './distribution/index.js';
import { histogramForm, histogramKind, type Histogram } from './histogram/index.js';
import { momentsForm, momentsKind, type Moments } from './moments/index.js';
import { quantilesForm, quantilesKind, type Quantiles } from './quantiles/index.js';
import { regressionForm, regressionKind } from './regression/index.js';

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

// Apart from the kinds, so that an app that only merges does not bundle them.
const FORMS: { readonly [Of in AnySnapshot as Of['kind']]: StoredForm<Of> } = {
  moments: momentsForm,
  quantiles: quantilesForm,
  histogram: histogramForm,
  covariance: covarianceForm,
  distribution: distributionForm,
  classification: classificationForm,
  regression: regressionForm,
  custom: customForm,
};

/** A snapshot of any kind. Its `kind` tells which. */
export type AnySnapshot = Parameters<(typeof KINDS)[number]['shapeOf']>[0];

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

export const storedFormOf = ({ name }: Kind<SnapshotBase>): StoredForm<SnapshotBase> =>
  FORMS[name as keyof typeof FORMS];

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

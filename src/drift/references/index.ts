import { describe, rangeError, typeError } from '../../core/checks/index.js';
import { snapshotsIn, type SnapshotBase } from '../../core/engine/index.js';
import type { Categories } from '../../statistics/index.js';
import { DEFAULT_LIMITS } from '../verdict.js';
import { categoriesReference, prepareCategories } from './categories.js';
import { covarianceReference } from './covariance.js';
import { distributionReference } from './distribution.js';
import { momentsReference } from './moments.js';
import { profileReference } from './profile.js';
import type { Reference, ReferenceKind, ReferenceOptions } from './reference.js';

/** By the `kind` of the snapshot. */
const KINDS: Readonly<Record<string, ReferenceKind>> = {
  moments: momentsReference,
  distribution: distributionReference,
  quantiles: distributionReference,
  covariance: covarianceReference,
  categories: categoriesReference,
  profile: profileReference,
};

function checkSnapshot({ kind, count }: SnapshotBase): void {
  if (!Object.hasOwn(KINDS, kind)) {
    const kinds = Object.keys(KINDS).map((name) => `'${name}'`);
    throw typeError(
      `expected a snapshot of one of the kinds ${kinds.join(', ')}, got one of kind '${kind}'; ` +
        'gather the reference with scanDistribution()',
    );
  }
  if (count === 0) throw rangeError('expected a reference with samples, got no samples; gather it from data first');
}

function checkOptions(kind: string, given: Partial<ReferenceOptions>): void {
  const own = KINDS[kind].options;
  const all = Object.values(KINDS).flatMap(({ options }) => options);
  const unfit = all.find((name) => given[name] !== undefined && !own.includes(name));
  if (unfit === undefined) return;
  const advice = Object.hasOwn(DEFAULT_LIMITS, unfit) ? `use ${own[0]}` : 'leave it out';
  throw typeError(`expected no ${unfit} for a reference of kind '${kind}', got one; ${advice}`);
}

/** Checks what a user gave as a reference against the options, and prepares it. */
export function prepareReference(stats: unknown, given: Partial<ReferenceOptions>): Reference {
  const entries = snapshotsIn(stats);
  const snapshots = entries.map(([, snapshot]) => snapshot);
  const [[key] = ['xs']] = entries;
  const areCategories = snapshots.length > 0 && snapshots.every(({ kind }) => kind === 'categories');
  if (key !== undefined && !areCategories) {
    throw typeError(
      `expected one snapshot, got ${describe(stats)}; pass stats.${key}, and select that field of the inputs, ` +
        'or for all fields gather the reference with scanProfile()',
    );
  }
  snapshots.forEach(checkSnapshot);
  const { kind } = snapshots[0];
  checkOptions(kind, given);
  const { minDistance = DEFAULT_LIMITS.minDistance, threshold = DEFAULT_LIMITS.threshold } = given;
  if (key === undefined) return KINDS[kind].prepare(snapshots[0], { ...given, minDistance, threshold });
  const names = entries.map(([name]) => name!);
  return prepareCategories(snapshots as Categories[], names, minDistance);
}

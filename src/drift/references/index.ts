import { describe, rangeError, typeError } from '../../core/checks/index.js';
import { snapshotsIn } from '../../core/engine/index.js';
import { DEFAULT_LIMITS, type Limits } from '../verdict.js';
import { distributionReference } from './distribution.js';
import { momentsReference } from './moments.js';
import type { Reference, ReferenceKind } from './reference.js';

/** By the `kind` of the snapshot. */
const KINDS: Readonly<Record<string, ReferenceKind>> = {
  moments: momentsReference,
  distribution: distributionReference,
  quantiles: distributionReference,
};

/** Checks what a user gave as a reference against the options, and prepares it. */
export function prepareReference(stats: unknown, options: Partial<Limits> & { featureAxis?: unknown }): Reference {
  const [[key, snapshot] = ['xs']] = snapshotsIn(stats);
  if (key !== undefined || snapshot === undefined) {
    throw typeError(
      `expected one snapshot, got ${describe(stats)}; pass stats.${key}, and select that field of the inputs`,
    );
  }
  if (!Object.hasOwn(KINDS, snapshot.kind)) {
    const kinds = Object.keys(KINDS).map((name) => `'${name}'`);
    throw typeError(
      `expected a snapshot of one of the kinds ${kinds.join(', ')}, got one of kind '${snapshot.kind}'; ` +
        'gather the reference with scanDistribution()',
    );
  }
  if (snapshot.count === 0) {
    throw rangeError('expected a reference with samples, got no samples; gather it from data first');
  }
  const { largeBy, prepare } = KINDS[snapshot.kind];
  const unfit = largeBy === 'threshold' ? 'minDistance' : 'threshold';
  if (options[unfit] !== undefined) {
    throw typeError(`expected no ${unfit} for a reference of kind '${snapshot.kind}', got one; use ${largeBy}`);
  }
  return prepare(
    snapshot,
    { ...DEFAULT_LIMITS, [largeBy]: options[largeBy] ?? DEFAULT_LIMITS[largeBy] },
    options.featureAxis,
  );
}

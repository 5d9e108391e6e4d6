import { shapeError } from '../../core/checks/index.js';
import { shapeOfValues, type SnapshotBase } from '../../core/engine/index.js';
import { sameList, shapeText, sizeOf, type Figure } from '../../core/tensor/index.js';

/** A name, and its index on each side. */
export type Match = readonly [name: string, before: number, after: number];

export interface Matches {
  readonly added: string[];
  readonly removed: string[];
  readonly shared: Match[];
}

export function matchNames(before: readonly string[], after: readonly string[]): Matches {
  const older = new Set(before);
  const newer = new Map(after.map((name, index) => [name, index]));
  return {
    added: after.filter((name) => !older.has(name)),
    removed: before.filter((name) => !newer.has(name)),
    shared: before.flatMap((name, index): Match[] => (newer.has(name) ? [[name, index, newer.get(name)!]] : [])),
  };
}

type ByFeature = SnapshotBase & { readonly counts: Figure };

/** By name where both have names, and otherwise by position. */
export function matchFeatures(before: ByFeature, after: ByFeature): Matches {
  if (before.featureNames && after.featureNames) return matchNames(before.featureNames, after.featureNames);
  const [older, newer] = [before.counts, after.counts].map(shapeOfValues);
  if (!sameList(older, newer)) {
    throw shapeError(
      `expected features of one shape, got ${shapeText(older)} and ${shapeText(newer)}; ` +
        'gather both alike, or with featureNames to match them by',
    );
  }
  const names = before.featureNames ?? after.featureNames ?? Array.from({ length: sizeOf(older) }, (_, at) => `${at}`);
  return matchNames(names, names);
}

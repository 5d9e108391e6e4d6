import { describe, rangeError, typeError } from '../../core/checks/index.js';
import { flatValues, snapshotsIn, type SnapshotBase } from '../../core/engine/index.js';
import { DEFAULT_LIMITS, verdictOf, type Judgement, type Limits } from '../verdict.js';
import { matchNames } from './match-names.js';
import { pairCategories, pairCovariances, pairDistributions, pairMoments } from './pair-features.js';
import { pairProfiles } from './pair-profiles.js';
import type { ColumnChange, Pairing, TableChange } from './types.js';

/** By the `kind` of the snapshots. Kinds that share a function can be compared with each other. */
const PAIRINGS: Readonly<Record<string, (older: never, newer: never, limits: Limits) => Pairing>> = {
  profile: pairProfiles,
  moments: pairMoments,
  distribution: pairDistributions,
  quantiles: pairDistributions,
  categories: pairCategories,
  covariance: pairCovariances,
};

const CHANGE_OF_TYPE: Judgement = { score: 1, changes: [{ cause: 'shape', isLarge: true, pValue: 0 }] };

function pairSnapshots(older: SnapshotBase, newer: SnapshotBase): Pairing {
  for (const [side, { kind, count }] of Object.entries({ older, newer })) {
    if (!Object.hasOwn(PAIRINGS, kind)) {
      const kinds = Object.keys(PAIRINGS).map((name) => `'${name}'`);
      throw typeError(`expected statistics of one of the kinds ${kinds.join(', ')}, got '${kind}'; compare the tables`);
    }
    if (count === 0) throw rangeError(`expected samples on both sides, got none on the ${side}`);
  }
  if (PAIRINGS[older.kind] !== PAIRINGS[newer.kind]) {
    throw typeError(`expected statistics of one kind, got '${older.kind}' and '${newer.kind}'; gather both alike`);
  }
  return PAIRINGS[older.kind](older as never, newer as never, DEFAULT_LIMITS);
}

/** In a record, a snapshot of one column goes by its key, and the columns of any other by `key.name`. */
function underKey(key: string, { added, removed, pairs }: Pairing): Pairing {
  const nameOf = (name: string): string => (name === '0' && pairs.length === 1 ? key : `${key}.${name}`);
  return {
    added: added.map(nameOf),
    removed: removed.map(nameOf),
    pairs: pairs.map((pair) => ({ ...pair, name: nameOf(pair.name) })),
  };
}

function pairStats(older: unknown, newer: unknown): Pairing {
  const [before, after] = [older, newer].map((stats) => new Map(snapshotsIn(stats)));
  if (before.has(undefined) !== after.has(undefined)) {
    throw typeError(`expected two snapshots or two records, got ${describe(older)} and ${describe(newer)}`);
  }
  if (before.has(undefined)) return pairSnapshots(before.get(undefined)!, after.get(undefined)!);
  const keys = matchNames([...before.keys()] as string[], [...after.keys()] as string[]);
  const parts = keys.shared.map(([key]) => underKey(key, pairSnapshots(before.get(key)!, after.get(key)!)));
  return {
    added: [...keys.added, ...parts.flatMap(({ added }) => added)],
    removed: [...keys.removed, ...parts.flatMap(({ removed }) => removed)],
    pairs: parts.flatMap(({ pairs }) => pairs),
  };
}

/**
 * What has changed between two whole tables, given as profiles, or as moments, distributions, sketches, categories or
 * covariances, or records of those. Columns are matched by name, and rows count as independent, whatever their order.
 */
export function compareTables(older: unknown, newer: unknown): TableChange {
  const { added, removed, pairs } = pairStats(older, newer);
  const judgements = pairs.map(({ judgement }) => (judgement === 'type' ? CHANGE_OF_TYPE : judgement));
  const verdict = verdictOf(judgements, { shape: [pairs.length] }, DEFAULT_LIMITS.alpha);
  const causes = new Map(verdict.features.map((feature, place) => [feature, verdict.causes[place]]));
  const pValues = flatValues(verdict.pValues);
  const columns = pairs.map(({ name, before, after, judgement }, index): ColumnChange => ({
    name,
    type: after.type ?? before.type,
    drifted: causes.has(index),
    cause: judgement === 'type' ? 'type' : causes.get(index),
    distance: judgements[index].score,
    pValue: pValues[index],
    before,
    after,
    shares: judgements[index].shares ?? [],
  }));
  columns.sort((a, b) => Number(b.drifted) - Number(a.drifted) || (b.distance || 0) - (a.distance || 0));
  return { drifted: verdict.drifted || added.length + removed.length > 0, added, removed, columns };
}

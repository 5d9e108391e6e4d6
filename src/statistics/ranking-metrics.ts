// How well one list of results answers one query.
import {
  aPositiveInteger,
  checkOptions,
  describe,
  isObject,
  rangeError,
  typeError,
  within,
} from '../core/checks/index.js';

type Id = string | number | bigint;

/** A query's results, and what it should have found. Ids are compared as text, so 7 is `'7'`. */
export interface RankedQuery {
  /** Best first. */
  readonly retrieved: Iterable<Id> & object;
  /** Ids, which each have a gain of 1, or gains by id. An id with a gain of 0 or less is not relevant. */
  readonly relevant: (Iterable<Id> & object) | ReadonlyMap<Id, number> | Readonly<Record<string, number | undefined>>;
}

/** The scores of one query, each from 0 to 1. All are `undefined` if nothing is relevant to it. */
export type RankingMetrics = {
  /** The relevant results, over `k`. */
  readonly precision: number | undefined;
  /** The relevant results, over all that are relevant. */
  readonly recall: number | undefined;
  /** 1 if any result is relevant. */
  readonly hit: number | undefined;
  /** 1 over the rank of the first relevant result. Its mean is the MRR. */
  readonly reciprocalRank: number | undefined;
  /** The sum of the precisions at the relevant results, over all that are relevant. Its mean is the MAP. */
  readonly averagePrecision: number | undefined;
  /** The sum of gain / log₂(rank + 1), over that of the best possible list. */
  readonly ndcg: number | undefined;
};

const isList = (value: unknown): value is Iterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.iterator in value;

function readId(name: string, id: unknown): string {
  if (typeof id === 'string' || typeof id === 'number' || typeof id === 'bigint') return String(id);
  throw typeError(
    `expected the ids in ${name} to be strings or numbers, got ${describe(id)}; map each result to its id first`,
  );
}

function readRetrieved(retrieved: unknown): string[] {
  if (!isList(retrieved)) throw typeError(`expected retrieved to be a list of ids, got ${describe(retrieved)}`);
  return Array.from(retrieved, (id) => readId('retrieved', id));
}

function entriesOf(relevant: unknown): Iterable<readonly [unknown, unknown]> {
  if (relevant instanceof Map) return relevant;
  if (isList(relevant)) return Array.from(relevant, (id) => [id, 1]);
  if (isObject(relevant)) return Object.entries(relevant);
  throw typeError(`expected relevant to be a list of ids or a record of gains, got ${describe(relevant)}`);
}

/** Of the relevant ids only. */
function readGains(relevant: unknown): Map<string, number> {
  const gains = new Map<string, number>();
  for (const [id, gain = 0] of entriesOf(relevant)) {
    if (typeof gain !== 'number' || !Number.isFinite(gain)) {
      const error = typeof gain === 'number' ? rangeError : typeError;
      throw error(`expected the gain of ${describe(id)} to be a finite number, got ${describe(gain)}`);
    }
    if (gain > 0) gains.set(readId('relevant', id), gain);
  }
  return gains;
}

const discountedGain = (gains: readonly number[]): number =>
  gains.reduce((sum, gain, place) => sum + gain / Math.log2(place + 2), 0);

function scoreQuery(retrieved: readonly string[], gains: Map<string, number>, k: number): RankingMetrics {
  const top = retrieved.slice(0, k);
  const unfound = new Set(gains.keys());
  const earned = top.map((id) => (unfound.delete(id) ? gains.get(id)! : 0));
  const ranks = earned.flatMap((gain, place) => (gain > 0 ? place + 1 : []));
  const ideal = [...gains.values()].sort((first, second) => second - first).slice(0, k);
  return {
    precision: ranks.length / k,
    recall: ranks.length / gains.size,
    hit: ranks.length > 0 ? 1 : 0,
    reciprocalRank: ranks.length > 0 ? 1 / ranks[0] : 0,
    averagePrecision: ranks.reduce((sum, rank, found) => sum + (found + 1) / rank, 0) / gains.size,
    ndcg: discountedGain(earned) / discountedGain(ideal),
  };
}

/**
 * Scores the first `k` results of one query (by default 10), as trec_eval does.
 *
 * - A repeated id earns nothing the second time, but takes its place.
 * - A list shorter than `k` counts as filled with results that are not relevant, so precision is always over `k`.
 * - With nothing relevant every score is `undefined`, so that statistics leave the query out, as trec_eval does.
 *
 * @example
 * ```ts
 * import { rankingMetrics } from 'rxjs-metrics';
 *
 * const { recall, reciprocalRank } = rankingMetrics({ retrieved: ['d', 'a', 'c'], relevant: ['a', 'b'] }, { k: 3 });
 * console.log(recall, reciprocalRank); // → 0.5 0.5
 * ```
 */
export function rankingMetrics(query: RankedQuery, options?: { readonly k?: number }): RankingMetrics {
  return within('rankingMetrics', () => {
    if (typeof options === 'number') {
      const advice =
        options === 0 ? 'in a stream, write map((query) => rankingMetrics(query))' : `pass {k: ${options}}`;
      throw typeError(`expected an object of options, got ${options}; ${advice}`);
    }
    checkOptions(options, { k: aPositiveInteger });
    if (!isObject(query)) throw typeError(`expected {retrieved, relevant}, got ${describe(query)}`);
    const retrieved = readRetrieved(query.retrieved);
    const gains = readGains(query.relevant);
    if (gains.size > 0) return scoreQuery(retrieved, gains, options?.k ?? 10);
    const none = undefined;
    return { precision: none, recall: none, hit: none, reciprocalRank: none, averagePrecision: none, ndcg: none };
  });
}

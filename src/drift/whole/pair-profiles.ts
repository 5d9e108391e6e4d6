// Two profiles, column by column.
import { missingShare, type Profile, type ProfileColumn } from '../../statistics/index.js';
import { columnJudge, columnSamplesOf, type ColumnSample } from '../judge-column.js';
import type { Limits } from '../verdict.js';
import { matchNames } from './match-names.js';
import { quantileFactsOf } from './pair-features.js';
import type { ColumnFacts, ColumnPair, Pairing } from './types.js';

function factsOf(column: ProfileColumn, sample: ColumnSample): ColumnFacts {
  const facts = { type: column.type, missing: missingShare(sample) };
  if (column.type === 'category')
    return { ...facts, distinct: column.categories.distinct, categories: column.categories };
  if (column.type === 'date') return { ...facts, earliest: column.earliest, latest: column.latest };
  if (column.type === 'identifier') return { ...facts, distinct: column.distinct };
  if (column.type !== 'number') return facts;
  const { mean, std } = column.moments;
  return { ...facts, mean, std, ...quantileFactsOf(column.distribution)(0) };
}

/** An identifier is text or numbers that hardly repeat, as many categories also do in few rows. */
const contentOf = ({ type }: ColumnFacts, { parts }: ColumnSample): ColumnFacts['type'] =>
  type !== 'identifier' ? type : parts.distribution === undefined ? 'category' : 'number';

/** Dates and identifiers are expected to move on, so only their missing share is judged. */
export function pairProfiles(older: Profile, newer: Profile, { minDistance }: Limits): Pairing {
  const { shared, ...names } = matchNames(Object.keys(older.columns), Object.keys(newer.columns));
  const [olderSamples, newerSamples] = [older, newer].map(columnSamplesOf);
  const pairs = shared.map(([name]): ColumnPair => {
    const [first, second] = [olderSamples(name), newerSamples(name)];
    const [before, after] = [factsOf(older.columns[name], first), factsOf(newer.columns[name], second)];
    const types = [before.type, after.type];
    const mayDiffer = before.type !== after.type && !types.includes(undefined);
    if (mayDiffer && contentOf(before, first) !== contentOf(after, second)) {
      return { name, before, after, judgement: 'type' };
    }
    const areNumbers = types.every((type) => type === 'number');
    const judgedAs = areNumbers ? 'number' : types.includes('category') ? 'category' : undefined;
    return { name, before, after, judgement: columnJudge(first, judgedAs, minDistance)(second) };
  });
  return { ...names, pairs };
}

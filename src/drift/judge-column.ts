// Whether one column of a table has changed.
import { samplesOf, sumOf, type Intervals, type Profile, type Sample } from '../statistics/index.js';
import { namedColumnsOf, type NamedColumn } from '../statistics/profile/snapshot.js';
import { categorySharesOf, judgeCategories } from './judge-categories.js';
import { distributionJudge } from './judge-distribution.js';
import { discount, judgementOf, judgeMissing, type Sizes } from './judge-shares.js';
import type { Judgement } from './verdict.js';

/** One column of a profile, with its sizes in samples of equal weight. */
export interface ColumnSample extends Sizes {
  readonly parts: NamedColumn['parts'];
  /** Of numbers. */
  readonly finite: Intervals | undefined;
}

/** By name. A column that the profile has never met is missing in all of its rows. */
export function columnSamplesOf(profile: Profile): (name: string) => ColumnSample {
  const columns = new Map(namedColumnsOf(profile).map((column) => [column.name, column]));
  const worthOf = ({ count, effectiveCount }: Pick<Profile, 'count' | 'effectiveCount'>): number =>
    count > 0 ? effectiveCount / count : Infinity;
  return (name) => {
    const { parts = {}, missing = profile.count } = columns.get(name) ?? {};
    const { distribution } = parts;
    const values = distribution ?? parts.categories ?? parts.moments;
    const finite = distribution && samplesOf(distribution)(0).finite;
    const weight = finite === undefined ? (values?.count ?? 0) : sumOf(finite.weights);
    // The heavy rows may be those that have a value, or those that lack one.
    const worth = profile.count > 0 ? Math.min(worthOf(profile), worthOf(values ?? profile)) : 0;
    return { parts, finite, size: worth * weight, missing: worth * (missing + (distribution?.nonFinite ?? 0)) };
  };
}

export type ColumnJudge = (present: ColumnSample, independence?: number) => Judgement;

/** Prepares a column of a reference. With no `type`, and where a side has no values, only the missing share is judged. */
export function columnJudge(
  reference: ColumnSample,
  type: 'number' | 'category' | undefined,
  minDistance: number,
): ColumnJudge {
  const judgeGaps: ColumnJudge = (present, independence = 1) =>
    judgementOf([judgeMissing(discount(reference, independence), discount(present, independence), minDistance)]);
  if (type === undefined || reference.size === 0) return judgeGaps;
  const judgeValues = type === 'number' ? numberJudge(reference, minDistance) : categoryJudge(reference, minDistance);
  return (present, independence) => (present.size > 0 ? judgeValues : judgeGaps)(present, independence);
}

function numberJudge(reference: ColumnSample, minDistance: number): ColumnJudge {
  const sampleOf = ({ finite, size, missing }: ColumnSample): Sample => ({ finite: finite!, size, missing });
  const { judge } = distributionJudge(sampleOf(reference), minDistance);
  return (present, independence) => judge(sampleOf(present), independence);
}

function categoryJudge(reference: ColumnSample, minDistance: number): ColumnJudge {
  const before = categorySharesOf(reference.parts.categories!, reference);
  return (present, independence) =>
    judgeCategories(before, categorySharesOf(present.parts.categories!, present), minDistance, independence);
}

// Whether the shares of one column's categories have changed.
import { countedOf } from '../statistics/categories/snapshot.js';
import { sumOf, type Categories, type Category } from '../statistics/index.js';
import {
  discount,
  judgementOf,
  judgeMissing,
  judgeShares,
  largestChanges,
  type Counts,
  type Sizes,
} from './judge-shares.js';
import type { Judgement } from './verdict.js';

/** A category is rare if the smaller side is expected to have fewer samples of it (Cochran's rule). */
const FEWEST_EXPECTED = 5;
/** Past `maxCategories`, a category goes with the rest unless its share is known to this part of itself. */
const MOST_ERROR = 0.05;

/** A category's share of the values that are present, and the most that this is too low by. */
interface Share {
  readonly share: number;
  readonly error: number;
}

/** One column of categories, as a test needs it. Sizes are in samples of equal weight. */
export interface CategoryShares extends Sizes {
  readonly listed: ReadonlyMap<Category, Share>;
  readonly unlisted: Share;
}

/** A column of a profile has `sizes` of its own, as its categories know nothing of the missing rows. */
export function categorySharesOf(snapshot: Categories, sizes?: Sizes): CategoryShares {
  const { categories, weights, errors, maxError } = countedOf(snapshot);
  const present = maxError === 0 ? sumOf(weights) : snapshot.count - snapshot.missing;
  const worth = snapshot.count > 0 ? snapshot.effectiveCount / snapshot.count : 1;
  return {
    ...(sizes ?? { size: worth * present, missing: worth * snapshot.missing }),
    listed: new Map(
      categories.map((name, at) => [name, { share: weights[at] / present, error: errors[at] / present }]),
    ),
    unlisted: { share: 0, error: maxError / present },
  };
}

/**
 * Whether a large reference is nearly all one category. It then holds no long runs of others, while all that a stream
 * like it shows of its dependence is the edges of a burst.
 */
function isSteady({ listed, size, missing }: CategoryShares): boolean {
  const [heaviest] = listed.values();
  return size + missing >= 1000 && size * (heaviest?.share ?? 0) > 0.995 * (size + missing);
}

/** `independence` is below 1 where samples follow from one another; the reference is then taken to be like that too. */
export function judgeCategories(
  reference: CategoryShares,
  present: CategoryShares,
  minDistance: number,
  independence = 1,
): Judgement {
  const [before, after] = [reference, present].map((side) => discount(side, isSteady(reference) ? 1 : independence));
  const gaps = judgeMissing(before, after, minDistance);
  if (!(before.size > 0 && after.size > 0)) return judgementOf([gaps]);
  const { categories, counts } = countByCategory([reference, present], [before.size, after.size]);
  // Many rare categories drown the change of a common one, and pooled they hide a change among themselves.
  const pooled = poolRare(counts);
  // Past maxCategories, the rare ones that are listed are those that were lucky.
  const isExact = reference.unlisted.error === 0 && present.unlisted.error === 0;
  const tests = isExact && pooled[0].length < counts[0].length ? [pooled, counts] : [pooled];
  const changes = tests.map((sides) => judgeShares(...sides, minDistance));
  return judgementOf([...changes, gaps], largestChanges(categories, counts));
}

/** The counts end with those of the rest: the categories that are not known well enough. */
function countByCategory(sides: CategoryShares[], sizes: number[]): { categories: Category[]; counts: Counts } {
  const categories: Category[] = [];
  const counts: Counts = [[], []];
  for (const category of new Set([...sides[0].listed.keys(), ...sides[1].listed.keys()])) {
    const [before, after] = sides.map(({ listed, unlisted }) => listed.get(category) ?? unlisted);
    if (before.error + after.error > MOST_ERROR * Math.max(before.share, after.share)) continue;
    categories.push(category);
    counts[0].push(before.share * sizes[0]);
    counts[1].push(after.share * sizes[1]);
  }
  const hasRest = sides.some(({ unlisted }) => unlisted.error > 0);
  counts.forEach((own, side) => own.push(hasRest ? Math.max(0, sizes[side] - sumOf(own)) : 0));
  return { categories, counts };
}

/** The rare ones join the rest. What is rare goes by both sides together, so the choice itself favours neither. */
function poolRare([before, after]: Counts): Counts {
  const sizes = [sumOf(before), sumOf(after)];
  const fewest = (FEWEST_EXPECTED * sumOf(sizes)) / Math.min(...sizes);
  const isCommon = (_: number, category: number): boolean =>
    category < before.length - 1 && before[category] + after[category] >= fewest;
  const pool = (own: number[]): number[] => [
    ...own.filter(isCommon),
    sumOf(own.filter((count, category) => !isCommon(count, category))),
  ];
  return [pool(before), pool(after)];
}

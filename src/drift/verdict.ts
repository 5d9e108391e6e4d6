// The one meaning of drift: a change that is both significant and large.
import type { Layout } from '../core/engine/index.js';
import { toOutput, type Figure } from '../core/tensor/index.js';
import type { Category } from '../statistics/index.js';

/**
 * What has changed in a feature. Against a distribution, a sketch, categories or a profile: its `'shape'`, the
 * `'shares'` of its categories or few values, or its share of `'missing'` ones. Against moments or a covariance: its
 * `'mean'`, its `'spread'`, or it is `'non-finite'`.
 */
export type DriftCause = 'shape' | 'shares' | 'missing' | 'mean' | 'spread' | 'non-finite';

/** What `detectDrift` emits. */
export interface Drift<Scores = Figure> {
  /** Whether `features` names any. */
  readonly drifted: boolean;
  /** The flat indexes of the features that have drifted. */
  readonly features: number[];
  /** Their names, or their indexes as text if the reference has no names. */
  readonly names: string[];
  /** What has changed in each of them. */
  readonly causes: DriftCause[];
  /**
   * How far each feature has moved; NaN with no samples. Against a distribution it is from 0 to 1: the
   * Kolmogorov–Smirnov distance, or the change in shares or in the missing share if that is larger; so also against
   * categories or a profile. Against moments it is the shift of the mean in the reference's standard deviations, or the
   * plain distance from a constant. Against a covariance it is one Mahalanobis distance, less what sampling gives.
   */
  readonly scores: Scores;
  /** The chance of as clear a change where there is none, before any allowance for the number of features. */
  readonly pValues: Scores;
  /** Where a cause is `'shares'`: up to three categories of each such feature that rose or fell, largest change first. */
  readonly shares?: (ShareChange & { readonly name: string })[];
  /** The names of all features, if the reference has them. */
  readonly featureNames?: readonly string[];
}

/** The outcome of one test of one feature. */
export interface Change {
  readonly cause: DriftCause;
  readonly pValue: number;
  readonly isLarge: boolean;
}

/** How the share of a category, among the values that are present, has changed. */
export interface ShareChange {
  readonly category: Category;
  readonly before: number;
  readonly after: number;
}

/** All that was found in one feature. The most telling of its changes comes first. */
export interface Judgement {
  readonly score: number;
  readonly changes: readonly Change[];
  /** Of categories or a few values: those that rose or fell most, the largest change first. */
  readonly shares?: readonly ShareChange[];
}

/** What counts as significant, and as large. */
export interface Limits {
  readonly alpha: number;
  readonly minDistance: number;
  readonly threshold: number;
}

export const DEFAULT_LIMITS: Limits = { alpha: 0.01, minDistance: 0.05, threshold: 0.25 };

export const NOTHING_TO_JUDGE: Judgement = { score: NaN, changes: [] };

/** `alpha` is shared out over the features, and each one's part over its tests (Bonferroni). */
export function verdictOf(
  judgements: readonly Judgement[],
  { shape, featureNames }: Pick<Layout, 'shape' | 'featureNames'>,
  alpha: number,
): Drift {
  const features: number[] = [];
  const causes: DriftCause[] = [];
  const pValues = new Float64Array(judgements.length).fill(NaN);
  const scores = new Float64Array(judgements.length);
  judgements.forEach(({ score, changes }, feature) => {
    scores[feature] = score;
    if (changes.length === 0) return;
    pValues[feature] = changes.reduce((least, { pValue }) => Math.min(least, pValue * changes.length), 1);
    const level = alpha / judgements.length / changes.length;
    const found = changes.find(({ isLarge, pValue }) => isLarge && pValue <= level);
    if (found === undefined) return;
    features.push(feature);
    causes.push(found.cause);
  });
  const names = features.map((feature) => featureNames?.[feature] ?? String(feature));
  const shares = features.flatMap((feature, place) =>
    causes[place] === 'shares' ? judgements[feature].shares!.map((share) => ({ name: names[place], ...share })) : [],
  );
  return {
    drifted: features.length > 0,
    features,
    names,
    causes,
    scores: toOutput(scores, shape),
    pValues: toOutput(pValues, shape),
    ...(shares.length > 0 && { shares }),
    ...(featureNames && { featureNames }),
  };
}

// Whether the mean of many features has moved as a whole: Hotelling's T², by the reference's covariance.
import { rangeError } from '../core/checks/index.js';
import { featureLabel, flatFigure } from '../core/engine/index.js';
import { isConstant } from '../scaling/index.js';
import type { Covariance } from '../statistics/index.js';
import { fPValue } from '../statistics/special-functions.js';
import { independentSize } from './dependence.js';
import { NON_FINITE } from './judge-moments.js';
import { NOTHING_TO_JUDGE, type Judgement } from './verdict.js';
import { whiten } from './whitening.js';

/** What a verdict calls the one thing that it judges. */
export const MEAN_VECTOR = 'mean vector';

/** With this many samples for each feature, a reference finds most of what an exact one would. */
const AMPLE_SAMPLES = 5;

export interface MeanVector {
  /** In samples of equal weight. */
  readonly size: number;
  readonly mean: ArrayLike<number>;
  readonly std: ArrayLike<number>;
}

function checkReference(reference: Covariance, features: readonly number[]): void {
  const { effectiveCount, count, featureNames } = reference;
  const stds = flatFigure(reference.std);
  const unknown = features.find((feature) => !Number.isFinite(stds[feature]));
  if (unknown !== undefined) {
    throw rangeError(
      `expected a finite covariance, got a std of ${stds[unknown]} for ${featureLabel(unknown, featureNames)}; ` +
        "gather the reference with nonFinite: 'skip'",
    );
  }
  if (effectiveCount > features.length + 2) return;
  const got = effectiveCount === count ? count : `weights that are worth ${Math.floor(effectiveCount)}`;
  throw rangeError(
    `expected a covariance of more than ${features.length + 2} samples for ${features.length} features, got ${got}; ` +
      `gather it from ${AMPLE_SAMPLES * features.length} or more, or judge each feature by itself with scanDistribution()`,
  );
}

/**
 * Prepares some features of a covariance, to judge the mean of the same ones against it. `independence` is below 1
 * where samples follow from one another; the reference is then taken to be like that too.
 */
export function meanVectorJudge(
  reference: Covariance,
  features: readonly number[],
  threshold: number,
): (present: MeanVector, independence?: number) => Judgement {
  checkReference(reference, features);
  const [means, stds, matrix] = [reference.mean, reference.std, reference.covariance].map(flatFigure);
  const isFixed = (place: number): boolean => isConstant(means[features[place]], stds[features[place]]);
  const constants = [...features.keys()].filter(isFixed);
  const varying = [...features.keys()].filter((place) => !isFixed(place));
  const indexes = varying.map((place) => features[place]);
  const whitening = whiten(varying.length, (first, second) => matrix[indexes[first] * means.length + indexes[second]]);

  return (present, independence = 1) => {
    if (present.size === 0) return NOTHING_TO_JUDGE;
    const shifts = features.map((feature, place) => present.mean[place] - means[feature]);
    if (!shifts.every(Number.isFinite)) return NON_FINITE;
    const [before, after] = [reference.effectiveCount, present.size].map((size) => independentSize(size, independence));

    // A constant has no variance to go by, so one that has moved is measured in that of both sides together.
    const share = after / (before + after);
    const moved = constants.filter((place) => Math.abs(shifts[place]) > 2 ** -23 * Math.abs(means[features[place]]));
    let squared = whitening.squaredDistance(varying.map((place) => shifts[place]));
    for (const place of moved) squared += 1 / (share * (present.std[place] / shifts[place]) ** 2);

    const directions = Math.max(1, whitening.rank + moved.length);
    const samples = covarianceSamples(reference.effectiveCount, directions, independence);
    const bySampling = directions * (1 / before + 1 / after);
    const f = (squared / bySampling) * ((samples - directions) / samples);
    // The inverse of an estimated covariance is too large on average, by the factor that is taken out here.
    const score = Math.sqrt(Math.max(0, (squared * (samples - directions - 2)) / samples - bySampling));
    const pValue = fPValue(f, directions, samples - directions);
    return { score, changes: [{ cause: 'mean', isLarge: score >= threshold, pValue }] };
  };
}

/**
 * What a reference is worth for its covariance. Products of values have the square of their correlation, which about
 * halves the loss. It stays above the number of directions, so that a gross shift is found however the samples come.
 */
function covarianceSamples(size: number, directions: number, independence: number): number {
  const discounted = independentSize(size, (2 * independence) / (1 + independence ** 2));
  return Math.min(size, Math.max(discounted, 1.25 * directions + 3));
}

// Whether the mean of many features has moved as a whole: Hotelling's T².
import { rangeError } from '../core/checks/index.js';
import { featureLabel, flatValues } from '../core/engine/index.js';
import { isConstant } from '../scaling/index.js';
import { sumOf, type Covariance } from '../statistics/index.js';
import { fPValue } from '../statistics/special-functions.js';
import { independentSize } from './dependence.js';
import { NON_FINITE } from './judge-moments.js';
import { NOTHING_TO_JUDGE, type Judgement } from './verdict.js';
import { dot, whiteningOf } from './whitening.js';

/** What a verdict calls the one thing that it judges. */
export const MEAN_VECTOR = 'mean vector';

/** With this many samples for each feature, a reference finds most of what an exact one would. */
const AMPLE_SAMPLES = 5;

interface MeanVector {
  /** In samples of equal weight. */
  readonly size: number;
  readonly mean: ArrayLike<number>;
}

export interface VectorReference extends MeanVector {
  /** The population covariance that a shift is measured in, and the number of samples that it is from. */
  covarianceOf(first: number, second: number): number;
  readonly covarianceSize: number;
}

export interface VectorSample extends MeanVector {
  readonly std: ArrayLike<number>;
  /** Where the covariance does not hold these samples: the parts of the error of `mean` that groups of them bring. */
  readonly errors?: readonly ArrayLike<number>[];
}

/** Throws unless these features of a snapshot can be measured in. */
export function checkCovariance(snapshot: Covariance, features: readonly number[]): void {
  const { effectiveCount, count, featureNames } = snapshot;
  const stds = flatValues(snapshot.std);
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

/** `independence` is below 1 where samples follow from one another; the reference is then taken to be like that too. */
export function meanVectorJudge(
  reference: VectorReference,
  threshold: number,
): (present: VectorSample, independence?: number) => Judgement {
  const { covarianceOf } = reference;
  const means = Array.from(reference.mean);
  const isFixed = (feature: number): boolean => isConstant(means[feature], Math.sqrt(covarianceOf(feature, feature)));
  const constants = [...means.keys()].filter(isFixed);
  const varying = [...means.keys()].filter((feature) => !isFixed(feature));
  const { rank, whiten } = whiteningOf(varying, covarianceOf);

  return (present, independence = 1) => {
    if (present.size === 0) return NOTHING_TO_JUDGE;
    const shifts = means.map((mean, feature) => present.mean[feature] - mean);
    if (!shifts.every(Number.isFinite)) return NON_FINITE;
    const [before, after] = [reference.size, present.size].map((size) => independentSize(size, independence));

    // A constant has no variance to go by, so one that has moved is measured in that of both sides together.
    const moved = constants.filter((feature) => Math.abs(shifts[feature]) > 2 ** -23 * Math.abs(means[feature]));
    const ofConstants = sumOf(moved.map((feature) => (shifts[feature] / present.std[feature]) ** 2));
    const whitened = whiten(shifts);
    const squared = dot(whitened, whitened) + ofConstants * (1 + before / after);

    const directions = Math.max(1, rank + moved.length);
    const samples = covarianceSamples(reference.covarianceSize, directions, independence);
    // The inverse of an estimated covariance is too large on average. With heavy tails, or features that are seldom
    // set, it is larger still for samples that it does not hold, and in few directions: their own noise shows both.
    const unbiasing = (samples - directions - 2) / samples;
    const noise = noiseOf(present.errors?.map(whiten) ?? []);
    const bySampling = Math.max(directions, noise.squared * unbiasing * after) * (1 / before + 1 / after);
    const f = (squared / bySampling) * ((samples - directions) / samples);
    const pValue = fPValue(f, Math.min(directions, noise.directions), samples - directions);
    const score = Math.sqrt(Math.max(0, squared * unbiasing - bySampling));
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

/**
 * The expected squared length of an error with covariance C, and how many equal directions it is worth: tr(C)² / tr(C²),
 * with Srivastava's (2005) estimate of the latter. The `parts` add up to 0.
 */
function noiseOf(parts: readonly Float64Array[]): { squared: number; directions: number } {
  const degrees = parts.length - 1;
  const squared = sumOf(parts.map((part) => dot(part, part)));
  const products = sumOf(parts.flatMap((first) => parts.map((second) => dot(first, second) ** 2)));
  const ofSquare = ((products - squared ** 2 / degrees) * degrees ** 2) / ((degrees - 1) * (degrees + 2));
  return { squared, directions: ofSquare > 0 ? Math.max(1, squared ** 2 / ofSquare) : Infinity };
}

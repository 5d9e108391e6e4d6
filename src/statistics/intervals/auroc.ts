// The interval of an AUROC, or of an average of them, from the bins of scores.
import type { Interval } from '../../core/engine/index.js';
import type { SortedBins } from '../bins/index.js';
import { rankingOf } from '../classification/ranking.js';
import { sumOf } from '../ranks/index.js';
import { proportionInterval } from './binomial.js';

interface Curve {
  readonly auroc: number;
  readonly aurocError: number;
  /** In samples. */
  readonly positives: number;
  readonly negatives: number;
  /** The two terms of DeLong's (1988) variance. */
  readonly fromPositives: number;
  readonly fromNegatives: number;
}

function curveOf(bins: SortedBins, samplesPerWeight: number): Curve {
  const { auroc, aurocError } = rankingOf(bins);
  const totals = [0, 0];
  bins.weights.forEach((weight, place) => (totals[place % 2] += weight));
  let negativesBelow = 0;
  let positivesBelow = 0;
  let positiveSpread = 0;
  let negativeSpread = 0;
  for (let place = 0; place < bins.weights.length; place += 2) {
    const negative = bins.weights[place] / totals[0];
    const positive = bins.weights[place + 1] / totals[1];
    positiveSpread += positive * (negativesBelow + negative / 2 - auroc) ** 2;
    negativeSpread += negative * (1 - positivesBelow - positive / 2 - auroc) ** 2;
    negativesBelow += negative;
    positivesBelow += positive;
  }
  const [negatives, positives] = totals.map((total) => total * samplesPerWeight);
  return {
    auroc,
    aurocError,
    positives,
    negatives,
    fromPositives: positiveSpread / positives,
    fromNegatives: negativeSpread / negatives,
  };
}

export interface Averaging {
  readonly samplesPerWeight: number;
  /** Whether each curve counts by its positives. */
  readonly isWeighted: boolean;
  /** Whether a sample is a positive of one class and a negative of others, so that the two terms go together. */
  readonly sharesSamples: boolean;
}

/**
 * It is the exact interval of a proportion that has the same variance (Korn and Graubard, 1998). That variance is 0 where
 * no pair is out of order, so one more sample is counted, which has the greatest variance that an AUROC can have.
 */
export function aurocInterval(scores: readonly SortedBins[], averaging: Averaging, level: number): Interval {
  const { samplesPerWeight, isWeighted, sharesSamples } = averaging;
  const curves = scores.map((bins) => curveOf(bins, samplesPerWeight)).filter(({ auroc }) => !Number.isNaN(auroc));
  const weights = curves.map(({ positives }) => (isWeighted ? positives : 1));
  const total = sumOf(weights);
  const mean = (of: (curve: Curve) => number, power = 1): number =>
    sumOf(curves.map((curve, index) => of(curve) * (weights[index] / total) ** power));

  const auroc = mean((curve) => curve.auroc);
  const fromPositives = mean((curve) => curve.fromPositives, 2);
  const fromNegatives = mean((curve) => curve.fromNegatives, 2);
  const fromBoth = sharesSamples ? 2 * Math.sqrt(fromPositives * fromNegatives) : 0;
  const fromWeights = isWeighted ? mean((curve) => (curve.auroc - auroc) ** 2) / total : 0;
  const variance = fromPositives + fromNegatives + fromBoth + fromWeights;

  const fewestTrials = 1 / mean(({ positives, negatives }) => 1 / Math.min(positives, negatives), 2);
  const prior = 1 / fewestTrials;
  const trials = (auroc * (1 - auroc) + prior) / (variance + prior / fewestTrials);
  const [low, high] = proportionInterval(auroc * trials, (1 - auroc) * trials, level);
  const binning = mean((curve) => curve.aurocError);
  return [Math.max(0, low - binning), Math.min(1, high + binning)];
}

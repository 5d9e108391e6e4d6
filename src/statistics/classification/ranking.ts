// How well scores rank positives above negatives.
import { NO_BINS, sumOfBins, type SortedBins } from '../bins/index.js';
import { classSumsOf, settleScores } from './snapshot.js';
import type { Classification } from './types.js';

/** One class's log-odds, each with the weight of its negatives and then of its positives. */
export function scoresOf(stats: Classification, index: number): SortedBins {
  const { scores } = classSumsOf(stats);
  const bins = settleScores(scores[stats.task === 'binary' ? 0 : index]);
  if (stats.task !== 'binary' || index === 1) return bins;
  const { droppedBits, keys, weights } = bins;
  // Class 0 is the mirror image, and reversing the weights also swaps each pair.
  return { droppedBits, keys: keys.map((key) => 0 - key).reverse(), weights: weights.slice().reverse() };
}

/** The scores of several classes as those of one. */
export function poolScores(sets: readonly SortedBins[]): SortedBins {
  if (sets.length <= 1) return sets[0] ?? NO_BINS;
  const [first, second] = [sets.slice(0, sets.length >> 1), sets.slice(sets.length >> 1)].map(poolScores);
  return sumOfBins(first, second, 2);
}

export interface Ranking {
  readonly auroc: number;
  /** Only pairs that share a bin are in doubt. They count as half, so the truth is at most half of them away. */
  readonly aurocError: number;
  readonly averagePrecision: number;
}

export function rankingOf({ weights, droppedBits }: SortedBins): Ranking {
  let [negatives, positives] = [0, 0];
  for (let place = 0; place < weights.length; place += 2) {
    negatives += weights[place];
    positives += weights[place + 1];
  }
  if (negatives === 0 || positives === 0) return { auroc: NaN, aurocError: NaN, averagePrecision: NaN };
  let negativesAbove = 0;
  let positivesAbove = 0;
  let area = 0;
  let tied = 0;
  let precisions = 0;
  for (let place = weights.length - 2; place >= 0; place -= 2) {
    const negative = weights[place];
    const positive = weights[place + 1];
    area += negative * ((positivesAbove + positive / 2) / positives);
    tied += negative * (positive / positives);
    negativesAbove += negative;
    positivesAbove += positive;
    if (positive > 0) precisions += positive * (positivesAbove / (positivesAbove + negativesAbove));
  }
  return {
    auroc: Math.min(1, area / negativesAbove),
    aurocError: droppedBits === 0 ? 0 : tied / negatives / 2,
    averagePrecision: precisions / positivesAbove,
  };
}

// Populations whose true statistics are known, to count how often an interval holds them. The tests run a few trials, and
// the benchmark many, on other seeds.
import { from, type OperatorFunction } from 'rxjs';
import { confidenceInterval, scanClassification, scanDistribution, scanMoments, scanRegression } from 'rxjs-metrics';
import { normalFrom, randomFrom } from './tensors.js';

export interface Dice {
  readonly uniform: () => number;
  readonly normal: () => number;
}

export const diceFrom = (seed: number): Dice => ({ uniform: randomFrom(seed), normal: normalFrom(seed + 7919) });

export interface Population {
  readonly name: string;
  /** A batch of samples. */
  readonly draw: (size: number, dice: Dice) => any;
  readonly scan: (options: any) => OperatorFunction<any, any>;
  readonly options?: any;
  readonly truth: number;
}

const listOf = <T>(length: number, make: () => T) => Array.from({ length }, make);
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]) => sum(values) / values.length;

const ofValues =
  (scan: Population['scan']) => (name: string, truth: number, value: (dice: Dice) => number, options?: any) => ({
    name,
    truth,
    options,
    draw: (size: number, dice: Dice) => ({ values: listOf(size, () => value(dice)) }),
    scan: (more: any) => scan({ select: 'values', featureAxis: null, ...more }),
  });
const ofMoments = ofValues(scanMoments);
const ofDistribution = ofValues(scanDistribution);
const exponential = ({ uniform }: Dice) => -Math.log(1 - uniform());

const ofErrors = (name: string, metric: string, truth: number, error: (dice: Dice) => number): Population => ({
  name,
  truth,
  options: { metric },
  draw: (size, dice) => ({ predictions: listOf(size, () => error(dice)), targets: listOf(size, () => 0) }),
  scan: scanRegression,
});

/** The shares of targets by predictions, where errors fall on the other classes by their shares. */
function matrixOf(shares: number[], recallOf: (index: number) => number) {
  return shares.map((share, target) =>
    shares.map((other, predicted) =>
      target === predicted ? share * recallOf(target) : (share * (1 - recallOf(target)) * other) / (1 - share),
    ),
  );
}

function truthOf(matrix: number[][], { metric = 'accuracy', average }: any): number {
  const targets = matrix.map(sum);
  const predicted = matrix.map((_, column) => sum(matrix.map((row) => row[column])));
  const accuracy = sum(matrix.map((row, index) => row[index]));
  const chance = sum(targets.map((share, index) => share * predicted[index]));
  const spreadOf = (shares: number[]) => 1 - sum(shares.map((share) => share ** 2));
  if (metric === 'accuracy') return accuracy;
  if (metric === 'kappa') return (accuracy - chance) / (1 - chance);
  if (metric === 'matthews') return (accuracy - chance) / Math.sqrt(spreadOf(targets) * spreadOf(predicted));
  const byClass = matrix.map((row, index) => {
    const [hits, both] = [row[index], targets[index] + predicted[index]];
    const recall = hits / targets[index];
    const all = { precision: hits / predicted[index], f1: (2 * hits) / both, iou: hits / (both - hits) };
    return { ...all, recall, balancedAccuracy: recall }[metric as 'f1'];
  });
  if (average === 'binary') return byClass[1];
  return average === 'weighted' ? sum(byClass.map((value, index) => value * targets[index])) : mean(byClass);
}

function pick(shares: number[], place: number): number {
  let index = 0;
  while (index < shares.length - 1 && (place -= shares[index]) > 0) index++;
  return index;
}

function ofLabels(task: string, matrix: number[][], ...choices: any[]): Population[] {
  const shares = matrix.map(sum);
  function draw(size: number, { uniform }: Dice) {
    const targets = listOf(size, () => pick(shares, uniform()));
    return { targets, predictions: targets.map((target) => pick(matrix[target], uniform() * shares[target])) };
  }
  return choices.map((options) => ({
    name: `${[options.average, options.metric].join(' ').trim()}, ${task}`,
    truth: truthOf(matrix, options),
    options,
    draw,
    scan: (more) => scanClassification({ from: 'labels', classes: matrix.length, ...more }),
  }));
}

/** Normal scores. Φ(gap / √2) is the AUROC, unless some of the positives are scored as negatives. */
const ofScores = (name: string, truth: number, share: number, gap: number, mislabelled = 0): Population => ({
  name: `auroc, ${name}`,
  truth: truth * (1 - mislabelled) + mislabelled / 2,
  options: { metric: 'auroc' },
  draw(size, { uniform, normal }) {
    const targets = listOf(size, () => Number(uniform() < share));
    return { targets, predictions: targets.map((target) => normal() + (uniform() < mislabelled ? 0 : gap * target)) };
  },
  scan: (more) => scanClassification({ from: 'logits', ...more }),
});

/** Each class has a score of its own, which is normal. */
const ofClassScores = (classes: number, truth: number, gap: number): Population => ({
  name: `macro auroc, ${classes} classes`,
  truth,
  options: { metric: 'auroc' },
  draw(size, { uniform, normal }) {
    const targets = listOf(size, () => Math.floor(uniform() * classes));
    const scoresFor = (target: number) =>
      even(classes).map((_, index) => 0.5 + (normal() + (index === target ? gap : 0)) / 20);
    return { targets, predictions: targets.map(scoresFor) };
  },
  scan: (more) => scanClassification({ from: 'probabilities', ...more }),
});

const even = (classes: number) => listOf(classes, () => 1 / classes);
const zipf = (classes: number) => {
  const weights = even(classes).map((_, index) => 1 / (index + 1));
  return weights.map((weight) => weight / sum(weights));
};
const macro = (metric: string) => ({ metric, average: 'macro' });
const f1 = macro('f1');

/** Φ(1 / √2) and Φ(3 / √2). */
const [FAIR, EXCELLENT] = [0.7602499389065233, 0.9830525732376554];

// prettier-ignore
export const populations: Population[] = [
  ofMoments('mean, normal', 0, ({ normal }) => normal()),
  ofMoments('mean, scores near 1', 5 / 6, ({ uniform }) => uniform() ** (1 / 5)),
  ofMoments('mean, marks of 50 %', 0.5, ({ uniform }) => Number(uniform() < 0.5)),
  ofMoments('mean, marks of 2 %', 0.02, ({ uniform }) => Number(uniform() < 0.02)),
  ofMoments('mean, marks of 99 %', 0.99, ({ uniform }) => Number(uniform() < 0.99)),
  ofErrors('mae, normal errors', 'mae', Math.sqrt(2 / Math.PI), ({ normal }) => normal()),
  ofErrors('bias, normal errors', 'bias', 1, ({ normal }) => 1 + 3 * normal()),
  ofDistribution('median, exponential', Math.LN2, exponential),
  ofDistribution('p95, exponential', Math.log(20), exponential, { quantile: 0.95 }),
  ...ofLabels('5 % positives', matrixOf([0.95, 0.05], (index) => [0.97, 0.7][index]),
    { metric: 'accuracy' }, { metric: 'f1', average: 'binary' }, f1, { metric: 'matthews' }, { metric: 'kappa' }),
  ...ofLabels('3 classes, one of 2 %', matrixOf([0.58, 0.4, 0.02], (index) => [0.9, 0.85, 0.4][index]),
    f1, macro('precision'), { metric: 'balancedAccuracy' }, { metric: 'f1', average: 'weighted' }),
  ...ofLabels('10 classes, 80 % right', matrixOf(even(10), () => 0.8),
    { metric: 'accuracy' }, f1, macro('precision'), macro('recall'), macro('iou'), { metric: 'matthews' }),
  ...ofLabels('10 classes, 99 % right', matrixOf(even(10), () => 0.99), f1, { metric: 'kappa' }),
  ...ofLabels('10 classes, 5 % right', matrixOf(even(10), () => 0.05), f1),
  ...ofLabels('30 classes, a long tail', matrixOf(zipf(30), (index) => 0.9 - index / 60), f1, macro('precision')),
  ofScores('0.76', FAIR, 0.5, 1),
  ofScores('0.98', EXCELLENT, 0.5, 3),
  ofScores('5 % positives', FAIR, 0.05, 1),
  ofScores('mislabelled positives', EXCELLENT, 0.3, 3, 0.05),
  ofClassScores(5, FAIR, 1),
];

const BATCHES = 20;

/** How the samples count: the options of the scan, and the batches in which they come. */
const weighings = {
  equal: { batches: 1, options: {} },
  uneven: { batches: 1, options: { weight: ({ weights }: any) => weights } },
  decayed: { batches: BATCHES, options: { decay: 0.9 } },
};

export interface Trials {
  readonly size: number;
  readonly trials: number;
  readonly seed: number;
  readonly weighing?: keyof typeof weighings;
}

/**
 * The share of intervals that hold the truth, of those trials that have a value. `width` is their median width over that
 * of the narrowest fixed margin that would have held the truth in 95 % of the trials.
 */
export function coverageOf(population: Population, { size, trials, seed, weighing = 'equal' }: Trials) {
  const { draw, scan, options, truth } = population;
  const dice = diceFrom(seed);
  const { batches, options: scanOptions } = weighings[weighing];
  const length = Math.ceil(size / batches);
  const batch = () => ({ ...draw(length, dice), weights: listOf(length, () => 50 * Math.exp(0.7 * dice.normal())) });
  const intervals: { value: number; low: number; high: number }[] = [];
  for (let trial = 0; trial < trials; trial++) {
    let last: any;
    from(listOf(batches, batch))
      .pipe(scan({ ...scanOptions, emit: 'last' }))
      .subscribe((stats) => (last = stats));
    const interval: any = confidenceInterval(last, options);
    if (!Number.isNaN(interval.value)) intervals.push(interval);
  }
  const atShare = (values: number[], share: number) => values.sort((a, b) => a - b)[Math.floor(share * values.length)];
  const widths = intervals.map(({ low, high }) => high - low);
  const errors = intervals.map(({ value }) => Math.abs(value - truth));
  return {
    covered: mean(intervals.map(({ low, high }) => Number(low <= truth && truth <= high))),
    width: atShare(widths, 0.5) / (2 * atShare(errors, 0.95)),
  };
}

// Pairs of scores, to count how often and how soon scanComparison settles. The tests run a few, and the benchmark many.
import { last, map, range, takeWhile } from 'rxjs';
import { scanComparison, type PairedComparison } from 'rxjs-metrics';
import { diceFrom, type Dice } from './coverage.js';

type Score = (dice: Dice) => number;
export type Scoring = readonly [a: Score, b: Score];

const normal: Score = (dice) => dice.normal();
const marks =
  (share: number): Score =>
  ({ uniform }) =>
    Number(uniform() < share);
const lognormal =
  (sigma: number): Score =>
  (dice) =>
    Math.exp(sigma * dice.normal());
const exponential: Score = ({ uniform }) => -Math.log(1 - uniform());
const twice = (score: Score): Scoring => [score, score];

export const exchangeable: Record<string, Scoring> = {
  'normal scores': twice(normal),
  'marks of 50 %': twice(marks(0.5)),
  'marks of 2 %': twice(marks(0.02)),
  'lognormal scores': twice(lognormal(1.5)),
  'grades of 1 to 5': twice(({ uniform }) => Math.ceil(5 * uniform())),
  'never a tie': [() => 0.5, marks(0.5)],
};

export const equalMeans: Record<string, Scoring> = {
  'exponential against normal': [exponential, (dice) => 1 + dice.normal()],
  'exponential against constant': [exponential, () => 1],
  'lognormal against constant': [lognormal(1), () => Math.exp(0.5)],
  'marks of 10 % against constant': [marks(0.1), () => 0.1],
};

/** The differences have a mean of 0.3 of their std. */
export const apart: Scoring = [normal, (dice) => dice.normal() + 0.3 * Math.SQRT2];

/** Each run's last snapshot: the first that has `higher`, or that of all its items. */
export function runsOf([a, b]: Scoring, { runs, seed, items = 2000 }: { runs: number; seed: number; items?: number }) {
  const dice = diceFrom(seed);
  const ends: PairedComparison[] = [];
  const run$ = range(items).pipe(
    map(() => dice),
    scanComparison({ a, b }),
    takeWhile(({ higher }) => !higher, true),
    last(),
  );
  for (let run = 0; run < runs; run++) run$.subscribe((end) => ends.push(end));
  return ends;
}

export const settledShare = (ends: PairedComparison[]) => ends.filter(({ higher }) => higher).length / ends.length;
export const medianCount = (ends: PairedComparison[]) =>
  ends.map(({ count }) => count).sort((a, b) => a - b)[ends.length >> 1];

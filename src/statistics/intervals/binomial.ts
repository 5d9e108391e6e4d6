// The exact intervals that come from the binomial distribution.
import type { Interval } from '../../core/engine/index.js';
import { betaCdf } from '../special-functions.js';

function betaQuantile(share: number, a: number, b: number): number {
  let low = 0;
  let high = 1;
  while (high - low > 1e-14 * high + 1e-300) {
    const middle = (low + high) / 2;
    if (betaCdf(middle, a, b) < share) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** Clopper and Pearson's (1934) interval of the share of successes. The counts may be fractions. */
export function proportionInterval(successes: number, failures: number, level: number): Interval {
  const tail = (1 - level) / 2;
  return [
    successes > 0 ? betaQuantile(tail, successes, failures + 1) : 0,
    failures > 0 ? 1 - betaQuantile(tail, failures, successes + 1) : 1,
  ];
}

/** The highest rank, from 1, whose sample lies above the true quantile with a chance of at most `tail`; else 0. */
export function rankBelow(quantile: number, size: number, tail: number): number {
  let low = 0;
  let high = size + 1;
  while (high - low > 1) {
    const rank = Math.floor((low + high) / 2);
    if (betaCdf(1 - quantile, size - rank + 1, rank) <= tail) low = rank;
    else high = rank;
  }
  return low;
}

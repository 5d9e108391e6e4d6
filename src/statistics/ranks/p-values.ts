// The chance that two samples of one source differ as much as these do.
import { chiSquaredPValue } from '../special-functions.js';
import { sumOf } from './intervals.js';

/** What two samples are worth, in independent samples of equal weight. */
export type Sizes = readonly [first: number, second: number];

/** Past this ratio of the sizes, a still larger sample changes the chance little, and only lowers it. */
const LOPSIDED = 100;

/** Of a Kolmogorov–Smirnov distance. It is exact where that takes at most `mostSteps`, the product of the sizes. */
export function ksPValue(distance: number, sizes: Sizes, mostSteps: number): number {
  const [smaller, larger] = [Math.min(...sizes), Math.max(...sizes)].map(Math.round);
  if (smaller === 0 || distance === 0) return 1;
  const affordable = Math.floor(mostSteps / smaller);
  if (larger <= affordable) return exactKsPValue(distance, smaller, larger);
  if (affordable >= LOPSIDED * smaller) return exactKsPValue(distance, smaller, affordable);
  return asymptoticKsPValue(distance, sizes);
}

/** The share of the orders of two samples in which they get this far apart (Viehmann 2021, arXiv:2102.08037). */
function exactKsPValue(distance: number, m: number, n: number): number {
  // With i of one sample and j of the other below a value, the gap there is |i·n − j·m| / (m·n).
  const gap = Math.ceil(distance * m * n * (1 - 1e-9));
  const chances = new Float64Array(n + 1).fill(1);
  for (let i = 0, start = 0; i <= m; i++) {
    for (; start <= n && i * n - start * m >= gap; start++) chances[start] = 1;
    for (let j = start; j <= n && j * m - i * n < gap; j++) {
      chances[j] = i === 0 ? 0 : (i * chances[j] + (j === 0 ? 0 : j * chances[j - 1])) / (i + j);
    }
  }
  return chances[n];
}

/** Kolmogorov's limit, with the correction of Stephens (1970). */
function asymptoticKsPValue(distance: number, [first, second]: Sizes): number {
  const root = Math.sqrt(first * (second / (first + second)));
  const scaled = (root + 0.12 + 0.11 / root) * distance;
  // The series is slow below this, where its sum is 1 to twelve digits.
  if (scaled < 0.2) return 1;
  let sum = 0;
  for (let term = 25; term >= 1; term--) sum = Math.exp(-2 * (term * scaled) ** 2) - sum;
  return Math.min(1, 2 * sum);
}

/**
 * Of a difference in shares, given each side's number of samples in each category. It is the G-test, with the
 * correction of Williams (1976), which keeps rare categories from raising false alarms.
 */
export function sharesPValue(first: readonly number[], second: readonly number[]): number {
  const [firstSize, secondSize] = [sumOf(first), sumOf(second)];
  const size = firstSize + secondSize;
  const term = (count: number, expected: number): number => (count > 0 ? 2 * count * Math.log(count / expected) : 0);
  let g = 0;
  let degrees = -1;
  let rarity = -1;
  for (let category = 0; category < first.length; category++) {
    const share = (first[category] + second[category]) / size;
    if (!(share > 0)) continue;
    g += term(first[category], share * firstSize) + term(second[category], share * secondSize);
    degrees += 1;
    // Weights can make a category far less than one sample, which would drown the evidence of all the others.
    rarity += Math.min(1 / share, size);
  }
  if (degrees < 1 || firstSize === 0 || secondSize === 0) return 1;
  const correction = 1 + ((size / firstSize + size / secondSize - 1) * Math.max(0, rarity)) / (6 * size * degrees);
  return chiSquaredPValue(g / correction, degrees);
}

// Student's t, and the sign test. A comparison's snapshot needs them, so they come into every app that merges
// statistics. That is why they do not use @stdlib's incomplete beta function, which is 31 kB gzipped.
import type { Interval } from '../../core/engine/index.js';

/** ln Γ(x) less Stirling's formula. */
function stirlingError(x: number): number {
  if (x < 16) return stirlingError(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
  const s = 1 / (x * x);
  return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
}

/** xᵃ yᵇ / B(a, b), where y is 1 − x. The terms are paired so that the large ones never meet. */
function betaKernel(x: number, y: number, a: number, b: number): number {
  const gap = x * b - y * a;
  const logOf = (share: number, count: number, excess: number): number =>
    Math.abs(excess) < count / 2 ? Math.log1p(excess / count) : Math.log((share * (a + b)) / count);
  const errors = stirlingError(a + b) - stirlingError(a) - stirlingError(b);
  return Math.sqrt((a * b) / (2 * Math.PI * (a + b))) * Math.exp(a * logOf(x, a, gap) + b * logOf(y, b, -gap) + errors);
}

/** The regularized incomplete beta function: the continued fraction of DLMF 8.17.22, by Lentz's method. */
function incompleteBeta(x: number, y: number, a: number, b: number): number {
  if (x * (b + 1) > y * (a + 1)) return 1 - incompleteBeta(y, x, b, a);
  let fraction = 1;
  let upper = 1;
  let lower = 0;
  for (let term = 1, change = 0; Math.abs(change - 1) > 1e-15; term++) {
    const m = Math.floor(term / 2);
    const d = (x * (term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m))) / ((a + term - 1) * (a + term));
    upper = 1 + d / upper;
    lower = 1 / (1 + d * lower);
    fraction *= upper * lower;
    // An even term can be negligible long before the odd ones are.
    if (term % 2 === 1) change = upper * lower;
  }
  return betaKernel(x, y, a, b) / (a * fraction);
}

/** Here t is normal to eight digits, and the fraction would lose more than that to rounding. */
const MOST_DEGREES = 1e8;

/** The chance that Student's t lies at least this far from 0, on either side. */
export function studentPValue(t: number, degrees: number): number {
  const capped = Math.min(degrees, MOST_DEGREES);
  const odds = (t * t) / capped;
  return incompleteBeta(1 / (1 + odds), 1 / (1 + 1 / odds), capped / 2, 0.5);
}

/** By Newton's method. The p-value is convex, so from a start below the answer no step goes past it. */
function solveForT(level: number, degrees: number, start: number): number {
  for (let t = start; t < 1e100;) {
    const odds = (t * t) / degrees;
    const slope = (2 * betaKernel(1 / (1 + odds), 1 / (1 + 1 / odds), degrees / 2, 0.5)) / t;
    const step = (studentPValue(t, degrees) - (1 - level)) / slope;
    t += step;
    if (!(step > 1e-7 * t)) return t;
  }
  return Infinity;
}

/** A stream asks for the same level at every input. */
let normal = { level: NaN, z: NaN };

/** The t that has `level` of the distribution between itself and its negative. `degrees` may be infinite. */
export function criticalT(level: number, degrees: number): number {
  if (normal.level !== level) normal = { level, z: solveForT(level, MOST_DEGREES, level) };
  const { z } = normal;
  // The start is the first two terms of Fisher's expansion.
  return degrees >= MOST_DEGREES ? z : solveForT(level, degrees, z * (1 + (z * z + 1) / (4 * degrees + 1)));
}

/** The t interval of an estimate. With no degrees of freedom, as from one sample, it is infinite. */
export function tInterval(estimate: number, standardError: number, degrees: number, level: number): Interval {
  if (!Number.isFinite(estimate) || Number.isNaN(degrees)) return [NaN, NaN];
  if (degrees < 1e-6) return [-Infinity, Infinity];
  const margin = standardError === 0 ? 0 : criticalT(level, degrees) * standardError;
  return [estimate - margin, estimate + margin];
}

/** For the mean of `size` samples that have this population variance. */
export const meanInterval = (mean: number, variance: number, size: number, level: number): Interval =>
  tInterval(mean, Math.sqrt(variance / (size - 1)), size - 1, level);

/** The chance that tosses of a fair coin split at least this unevenly. */
export function signTestPValue(heads: number, tails: number): number {
  if (heads === tails) return 1;
  return Math.min(1, 2 * incompleteBeta(0.5, 0.5, Math.max(heads, tails), Math.min(heads, tails) + 1));
}

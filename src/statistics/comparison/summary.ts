// What is kept of two scores of the same items. The means come from sums, so that those of marks are exact.
import type { Summary } from '../../core/engine/index.js';
import { scaled } from '../../core/kernels/index.js';

/** All are weighted. `graded` counts the items with a score other than 0 or 1, and `m2` is of the differences. */
export const SUMS = ['count', 'wins', 'losses', 'ties', 'graded', 'sumA', 'sumB', 'sumDifference', 'm2'] as const;

export interface ComparisonSummary extends Summary, Record<(typeof SUMS)[number], number> {
  /** Whether any of it comes from a window or a decay. */
  hasForgotten: boolean;
}

export function emptyComparison(hasForgotten: boolean): ComparisonSummary {
  // prettier-ignore
  return { skipped: 0, count: 0, wins: 0, losses: 0, ties: 0, graded: 0, sumA: 0, sumB: 0, sumDifference: 0, m2: 0, hasForgotten };
}

export const differenceOf = ({ sumDifference, count }: ComparisonSummary): number => sumDifference / count;

/** What a part of this mean and weight adds to `m2`, besides its own (Chan, Golub and LeVeque, 1979). */
function m2Between(summary: ComparisonSummary, difference: number, weight: number): number {
  const { count } = summary;
  if (count === 0 || weight === 0) return 0;
  const shift = difference - differenceOf(summary);
  return shift * shift * (weight / (count + weight)) * count;
}

export function addItem(summary: ComparisonSummary, a: number, b: number, weight: number): void {
  summary.m2 += m2Between(summary, b - a, weight);
  summary.count += weight;
  summary.sumA += a * weight;
  summary.sumB += b * weight;
  summary.sumDifference += (b - a) * weight;
  if (b > a) summary.wins += weight;
  else if (b < a) summary.losses += weight;
  else if (b === a) summary.ties += weight;
  if ((a !== 0 && a !== 1) || (b !== 0 && b !== 1)) summary.graded += weight;
}

export function mergeComparisons(older: ComparisonSummary, newer: ComparisonSummary): void {
  older.skipped += newer.skipped;
  older.hasForgotten ||= newer.hasForgotten;
  older.m2 += m2Between(older, differenceOf(newer), newer.count);
  for (const name of SUMS) older[name] += newer[name];
}

export function scaleComparison(summary: ComparisonSummary, [factor]: Float64Array): void {
  for (const name of SUMS) summary[name] = scaled(summary[name], factor);
}

// What is kept of two scores of the same items.
import type { Summary } from '../../core/engine/index.js';
import { scaled } from '../../core/kernels/index.js';

/** Those that grow with the weights. `graded` is the weight of the items with a score other than 0 or 1. */
export const SUMS = ['count', 'wins', 'losses', 'ties', 'graded', 'm2'] as const;
export const MEANS = ['meanA', 'meanB', 'difference'] as const;

export interface ComparisonSummary extends Summary, Record<(typeof SUMS | typeof MEANS)[number], number> {
  /** Whether any of it comes from a window or a decay. */
  hasForgotten: boolean;
}

export function emptyComparison(hasForgotten: boolean): ComparisonSummary {
  // prettier-ignore
  return { skipped: 0, count: 0, wins: 0, losses: 0, ties: 0, graded: 0, m2: 0, meanA: 0, meanB: 0, difference: 0, hasForgotten };
}

/** By Welford's update. `m2` is the weighted sum of the differences' squared deviations. */
export function addItem(summary: ComparisonSummary, a: number, b: number, weight: number): void {
  const before = summary.count;
  const share = weight / (summary.count += weight);
  const shift = b - a - summary.difference;
  summary.meanA += (a - summary.meanA) * share;
  summary.meanB += (b - summary.meanB) * share;
  summary.difference += shift * share;
  summary.m2 += shift * shift * share * before;
  if (b > a) summary.wins += weight;
  else if (b < a) summary.losses += weight;
  else if (b === a) summary.ties += weight;
  if ((a !== 0 && a !== 1) || (b !== 0 && b !== 1)) summary.graded += weight;
}

export function mergeComparisons(older: ComparisonSummary, newer: ComparisonSummary): void {
  older.skipped += newer.skipped;
  older.hasForgotten ||= newer.hasForgotten;
  if (newer.count === 0) return;
  const share = newer.count / (older.count + newer.count);
  older.m2 += (newer.difference - older.difference) ** 2 * share * older.count;
  for (const name of MEANS) older[name] += (newer[name] - older[name]) * share;
  for (const name of SUMS) older[name] += newer[name];
}

export function scaleComparison(summary: ComparisonSummary, [factor]: Float64Array): void {
  for (const name of SUMS) summary[name] = scaled(summary[name], factor);
  if (summary.count === 0) for (const name of MEANS) summary[name] = 0;
}

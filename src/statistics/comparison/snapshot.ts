import { checkWhole, NUMBERS } from '../../core/engine/index.js';
import { isSettled, pairedTest } from './paired-tests.js';
import type { ComparisonSummary } from './summary.js';
import type { PairedComparison } from './types.js';

/** What `exact` holds. */
type Exact = Pick<ComparisonSummary, 'm2' | 'graded' | 'hasForgotten'>;

export function snapshotComparison(summary: ComparisonSummary, level: number): PairedComparison {
  const { count, wins, losses, ties, skipped, m2, graded, hasForgotten, weightPerSample = 1 } = summary;
  const size = count / (weightPerSample as number);
  const isEmpty = count === 0;
  const { interval, pValue } = pairedTest(summary, size, level);
  const leader = summary.difference > 0 ? 'b' : 'a';
  return {
    kind: 'comparison',
    count,
    effectiveCount: count,
    meanA: isEmpty ? NaN : summary.meanA,
    meanB: isEmpty ? NaN : summary.meanB,
    difference: isEmpty ? NaN : summary.difference,
    low: interval[0],
    high: interval[1],
    pValue,
    wins,
    losses,
    ties,
    // A test that forgets gets a new chance to be wrong with each window.
    higher: !hasForgotten && isSettled(summary, size, level) ? leader : undefined,
    level,
    skipped,
    featureAxis: NUMBERS.featureAxis,
    exact: { m2, graded, hasForgotten } satisfies Exact,
  };
}

export function summaryOf(snapshot: PairedComparison): ComparisonSummary {
  const { skipped, count, wins, losses, ties } = snapshot;
  const exact = snapshot.exact as Exact | undefined;
  // `JSON.stringify` turns a NaN into null.
  checkWhole(typeof exact?.m2 === 'number');
  const { m2, graded, hasForgotten } = exact!;
  const { meanA, meanB, difference } = count === 0 ? { meanA: 0, meanB: 0, difference: 0 } : snapshot;
  return { skipped, count, wins, losses, ties, graded, m2, meanA, meanB, difference, hasForgotten };
}

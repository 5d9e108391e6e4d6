import { checkWhole, NUMBERS } from '../../core/engine/index.js';
import { isSettled, pairedTest } from './paired-tests.js';
import { differenceOf, type ComparisonSummary } from './summary.js';
import type { PairedComparison } from './types.js';

/** What `exact` holds. */
type Exact = Pick<ComparisonSummary, 'sumA' | 'sumB' | 'sumDifference' | 'm2' | 'graded' | 'hasForgotten'>;

export function snapshotComparison(summary: ComparisonSummary, level: number): PairedComparison {
  const {
    count,
    wins,
    losses,
    ties,
    skipped,
    sumA,
    sumB,
    sumDifference,
    m2,
    graded,
    hasForgotten,
    weightPerSample = 1,
  } = summary;
  const size = count / (weightPerSample as number);
  const difference = differenceOf(summary);
  const { interval, pValue } = pairedTest(summary, size, level);
  const leader = difference > 0 ? 'b' : 'a';
  return {
    kind: 'comparison',
    count,
    effectiveCount: count,
    meanA: sumA / count,
    meanB: sumB / count,
    difference,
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
    exact: { sumA, sumB, sumDifference, m2, graded, hasForgotten } satisfies Exact,
  };
}

export function summaryOf(snapshot: PairedComparison): ComparisonSummary {
  const { skipped, count, wins, losses, ties } = snapshot;
  const exact = snapshot.exact as Exact | undefined;
  checkWhole(typeof exact?.m2 === 'number');
  return { skipped, count, wins, losses, ties, ...exact! };
}

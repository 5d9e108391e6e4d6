// The `Classification` that users see, and the sums behind it.
import { checkWhole, expectKind, type Layout } from '../../core/engine/index.js';
import { limitBins, settleBins, type SharedBins, type SortedBins } from '../bins/index.js';
import { MOST_SCORE_BINS, Total } from './summary.js';
import type { Classification, Task } from './types.js';

/** What `exact` holds. */
export interface ClassSums {
  readonly totals: Float64Array;
  readonly confusion: SharedBins;
  readonly scores: readonly SharedBins[];
}

export function classSumsOf(stats: unknown): ClassSums {
  const sums = expectKind<Classification>(stats, 'classification').exact as ClassSums | undefined;
  checkWhole(ArrayBuffer.isView(sums?.totals));
  return sums!;
}

/** The cells of the confusion that hold any weight, with their indexes as keys. */
export const filledCellsOf = (stats: unknown): SortedBins => settleBins(classSumsOf(stats).confusion, 1);

/** One of the `scores`, with its tail in it. */
export const settleScores = (bins: SharedBins): SortedBins => limitBins(settleBins(bins, 2), MOST_SCORE_BINS, 2);

export function assemble(task: Task, exact: ClassSums, { featureAxis }: Layout, skipped: number): Classification {
  const count = exact.totals[Total.Weight];
  return { kind: 'classification', count, effectiveCount: count, ...task, skipped, featureAxis, exact };
}

export const shapeOfTask = ({ task, classes }: Task): number[] => (task === 'binary' ? [] : [classes]);

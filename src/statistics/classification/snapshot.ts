// The `Classification` that users see, and the sums behind it.
import { checkWhole, expectKind, type Layout } from '../../core/engine/index.js';
import type { SortedBins } from '../bins/index.js';
import type { FilledCells } from './sparse-table.js';
import { Total } from './summary.js';
import type { Classification, Task } from './types.js';

/** What `exact` holds. */
export interface ClassSums {
  readonly totals: Float64Array;
  readonly confusion: FilledCells;
  readonly scores: readonly SortedBins[];
}

export function classSumsOf(stats: unknown): ClassSums {
  const sums = expectKind<Classification>(stats, 'classification').exact as ClassSums | undefined;
  checkWhole(ArrayBuffer.isView(sums?.totals));
  return sums!;
}

export function assemble(task: Task, exact: ClassSums, { featureAxis }: Layout, skipped: number): Classification {
  const count = exact.totals[Total.Weight];
  return { kind: 'classification', count, effectiveCount: count, ...task, skipped, featureAxis, exact };
}

export const shapeOfTask = ({ task, classes }: Task): number[] => (task === 'binary' ? [] : [classes]);

// The confusion of classes, as a matrix and class by class.
import type { GivenStats, OrLoaded } from '../../core/engine/index.js';
import { rangeError, within } from '../../core/checks/index.js';
import { createNdarray, type Float64NdArray } from '../../core/tensor/index.js';
import { filledCellsOf } from './snapshot.js';
import { cellCount, hasMatrix, MOST_MATRIX_CLASSES, Outcome } from './summary.js';
import type { Classification } from './types.js';

/** Weights by class. */
export interface Outcomes {
  readonly hits: Float64Array;
  /** Predicted, but not the target. */
  readonly falseAlarms: Float64Array;
  /** The target, but not predicted. */
  readonly misses: Float64Array;
  /** Of all the decisions that were right, which in a multilabel task include the true negatives. */
  readonly right: number;
  readonly wrong: number;
}

export function outcomesOf(stats: Classification): Outcomes {
  const { keys: indexes, weights } = filledCellsOf(stats);
  const { classes } = stats;
  const [hits, falseAlarms, misses] = [0, 1, 2].map(() => new Float64Array(classes));
  const width = hasMatrix(stats) ? classes : Outcome.Length;
  let right = 0;
  let wrong = 0;
  indexes.forEach((cell, place) => {
    const weight = weights[place];
    const row = Math.floor(cell / width);
    const column = cell % width;
    if (hasMatrix(stats) ? row === column : column === Outcome.TruePositive) {
      hits[row] += weight;
      right += weight;
    } else if (hasMatrix(stats) || column === Outcome.FalseNegative) {
      misses[row] += weight;
      wrong += weight;
      if (hasMatrix(stats)) falseAlarms[column] += weight;
    } else if (column === Outcome.FalsePositive) {
      falseAlarms[row] += weight;
      // Otherwise it is the other side of a miss.
      if (stats.task === 'multilabel') wrong += weight;
    } else {
      right += weight;
    }
  });
  return { hits, falseAlarms, misses, right, wrong };
}

/**
 * The weight of the samples by `[target, predicted]`; for a multilabel task `[C, 2, 2]`, as scikit-learn's
 * `multilabel_confusion_matrix`. A sample with a NaN score is in no cell.
 *
 * @throws `RangeError` past 1,024 classes, where no matrix is kept.
 */
export function confusionMatrix<Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Classification, Given>,
): Float64NdArray;
export function confusionMatrix(stats: Classification): Float64NdArray {
  return within('confusionMatrix', () => {
    const { keys: indexes, weights } = filledCellsOf(stats);
    const { classes, task } = stats;
    if (task !== 'multilabel' && !hasMatrix(stats)) {
      throw rangeError(
        `expected at most ${MOST_MATRIX_CLASSES} classes, got ${classes}, for which no matrix is kept; ` +
          'for metrics by class, use classificationMetrics(stats, {average: null})',
      );
    }
    const cells = new Float64Array(cellCount(stats));
    indexes.forEach((cell, place) => (cells[cell] = weights[place]));
    return createNdarray(cells, task === 'multilabel' ? [classes, 2, 2] : [classes, classes]);
  });
}

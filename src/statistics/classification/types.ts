import type { SnapshotBase } from '../../core/engine/index.js';
import type { Value } from '../../core/tensor/index.js';

/** The name of a class, or lists of them to any depth. */
type ClassNames = string | readonly ClassNames[];

/** Numbers, or the names of `classes`. */
export type Labels = Value | ClassNames;

/** What `scanClassification` needs to know of the task. Nothing is guessed from the values. */
export interface TaskOptions {
  /** What the predictions are. A probability outside [0, 1] is an error. */
  readonly from: 'logits' | 'probabilities' | 'labels';
  /**
   * By default `'binary'` (scores are class 1's) for scores of rank 0 or 1 or with a class axis of length 1, and
   * otherwise `'multiclass'`.
   */
  readonly task?: 'multiclass' | 'binary' | 'multilabel';
  /** Their number or their names. Needed with `'labels'`. With names, labels and targets may be those strings. */
  readonly classes?: number | readonly string[];
  /** By default `-1`; `1` for `[N, C, H, W]`. Every other axis holds samples. */
  readonly classAxis?: number;
  /** A probability above it is positive, in a binary or multilabel task. By default 0.5. */
  readonly threshold?: number;
  /** A target to leave out, such as -100 or 255. If it is a class, that class also leaves every average. */
  readonly ignore?: number | string;
  /** For multiclass scores: `[5]` gives `top5`. Ties go to the lowest index. */
  readonly topK?: readonly number[];
  /** By default 15. A bin holds its lower edge, and the last holds 1 too. */
  readonly calibrationBins?: number;
  /** Whether to keep scores for AUROC, average precision and the curves. By default true up to 256 classes. */
  readonly curves?: boolean;
}

/** The options with nothing left open. Only evaluations that agree in all of them merge. */
export interface Task {
  readonly from: TaskOptions['from'];
  readonly task: NonNullable<TaskOptions['task']>;
  /** How many there are: 2 for a binary task. */
  readonly classes: number;
  readonly classNames?: readonly string[];
  readonly threshold: number;
  readonly ignore?: number;
  readonly topK: readonly number[];
  readonly calibrationBins: number;
  readonly curves: boolean;
}

/** A classifier's results so far. Read it with `classificationMetrics`, `confusionMatrix` and the three curves. */
export interface Classification extends SnapshotBase, Task {
  readonly kind: 'classification';
  /** Private: what merging and the metrics are made from. */
  readonly exact: unknown;
}

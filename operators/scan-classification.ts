import type { OperatorFunction } from 'rxjs';
import {
  checkTask,
  classificationStatistic,
  refuseUnusedOptions,
  taskRules,
  type Classification,
  type Labels,
  type TaskOptions,
} from '../src/statistics/index.js';
import {
  pairRules,
  readSettings,
  selectingPairs,
  startScan,
  without,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type PairInput,
  type PairOptions,
} from '../src/core/engine/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanClassification`, besides `groupBy`. */
export interface ScanClassificationOptions<T> extends PairOptions<T, Labels, Labels>, TaskOptions {}

/**
 * Evaluates a classifier on inputs of `{predictions, targets}`. Read its snapshots with `classificationMetrics`,
 * `confusionMatrix` and the three curves. The result does not depend on the batch size, the order or the split.
 *
 * Targets are class indexes or names, or have the predictions' shape (one-hot, or multilabel). A NaN score is never a
 * hit: it makes the metrics NaN, and under `nonFinite: 'skip'` its sample is left out. Among the logits of several
 * classes −∞ is ordinary: it rules a class out. Past 1,024 classes no matrix is kept, so memory is linear in them.
 *
 * @throws `RangeError` for a target that is no class or a probability outside [0, 1]; `ShapeError` for shapes that do
 * not fit one another or `classes`; `TypeError` for an option that the task has no use for.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { confusionMatrix, scanClassification } from 'rxjs-metrics';
 *
 * of({ predictions: ['cat', 'dog', 'dog'], targets: ['cat', 'cat', 'dog'] })
 *   .pipe(scanClassification({ from: 'labels', classes: ['cat', 'dog'] }))
 *   .subscribe((stats) => console.log(...confusionMatrix(stats).data)); // → 1 1 0 1
 * ```
 */
export function scanClassification<T, Group extends GroupKeys = never>(
  options: ScanClassificationOptions<T> &
    Grouping<T, Group> &
    Required<Pick<PairOptions<T, Labels, Labels>, 'predictions' | 'targets'>>,
): OperatorFunction<T, ByGroup<Group, Classification>>;
/** Evaluates a classifier whose inputs hold `predictions`, `targets` or both under those names. */
export function scanClassification<T extends PairInput<Labels>, Group extends GroupKeys = never>(
  options: ScanClassificationOptions<T> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, Classification>>;
export function scanClassification(options: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanClassification',
    () => {
      const rules = { ...taskRules(), ...without(pairRules(), 'featureAxis', 'featureNames') };
      const settings = readSettings<TaskOptions>(options, rules, ['from']);
      checkTask(settings);
      refuseUnusedOptions(settings);
      // Copies, as the caller may change the lists before anyone subscribes.
      const { classes, topK } = settings;
      return selectingPairs({
        ...settings,
        classes: typeof classes === 'object' ? [...classes] : classes,
        topK: topK?.slice(),
      });
    },
    (settings) => startScan(classificationStatistic(settings, settings.resumeFrom), settings),
  );
}

// From the options, and the first input, to the settings of an evaluation.
import {
  aBoolean,
  aPositiveInteger,
  describe,
  isListOfText,
  listNames,
  numberRule,
  oneOf,
  rangeError,
  typeError,
  type Rules,
} from '../../core/checks/index.js';
import { firstRepeated } from '../../core/engine/index.js';
import type { Task, TaskOptions } from './types.js';

const MOST_CLASSES = 2 ** 24;
const MOST_CLASSES_WITH_CURVES = 256;
const MOST_CALIBRATION_BINS = 10_000;

const isWholeUpTo = (value: number, most: number): boolean => Number.isInteger(value) && value >= 1 && value <= most;

export const taskRules = (): Rules<TaskOptions> => ({
  from: { ...oneOf('logits', 'probabilities', 'labels'), hint: () => 'say what the predictions are' },
  task: oneOf('multiclass', 'binary', 'multilabel'),
  classes: {
    expected: `their number, up to ${MOST_CLASSES}, or a list of different names`,
    hasType: (classes) => typeof classes === 'number' || isListOfText(classes),
    inRange: (classes: number | string[]) =>
      typeof classes === 'number' ? isWholeUpTo(classes, MOST_CLASSES) : classes.length > 0 && !firstRepeated(classes),
  },
  classAxis: numberRule('an axis', Number.isInteger),
  threshold: numberRule('a probability in [0, 1]', (threshold) => threshold >= 0 && threshold <= 1),
  ignore: {
    expected: 'a whole number or the name of a class',
    hasType: (target) => typeof target === 'number' || typeof target === 'string',
    inRange: (target: number | string) => typeof target === 'string' || Number.isInteger(target),
  },
  topK: {
    expected: 'a list of positive integers, such as [5]',
    hasType: (list) => Array.isArray(list) && list.every(aPositiveInteger.hasType),
    inRange: (list: never[]) => list.every(aPositiveInteger.inRange!),
  },
  calibrationBins: numberRule(`a whole number from 1 to ${MOST_CALIBRATION_BINS}`, (bins) =>
    isWholeUpTo(bins, MOST_CALIBRATION_BINS),
  ),
  curves: aBoolean,
});

export const countOf = (classes: TaskOptions['classes']): number | undefined =>
  typeof classes === 'object' ? classes.length : classes;

/** Throws for options that contradict one another. */
export function checkTask(options: TaskOptions): void {
  const { from, task } = options;
  const count = countOf(options.classes);
  if (from === 'labels' && count === undefined && (task ?? 'multiclass') === 'multiclass') {
    throw typeError("expected classes, as from is 'labels', got none; give their number or their names");
  }
  if (task === 'binary' && (count ?? 2) !== 2) {
    throw rangeError(`expected 2 classes for a binary task, got ${count}; for more, set task: 'multiclass'`);
  }
  if (task !== 'multilabel' && count === 1) {
    throw rangeError('expected at least 2 classes, got 1; a binary task has two, as in ["no", "yes"]');
  }
  ignoredTarget(options);
}

/** Throws for an option that has no effect. `task` is the one that the scores' shape gave, if the options name none. */
export function refuseUnusedOptions(options: TaskOptions, task = options.task): void {
  const { from, threshold, topK = [], calibrationBins, curves } = options;
  const given = { threshold, topK: topK[0], calibrationBins, curves: curves || undefined };
  const [needsScores] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
  if (from === 'labels' && needsScores !== undefined) {
    throw typeError(
      `expected scores for ${needsScores}, got from: 'labels'; leave it out, or give 'logits' or 'probabilities'`,
    );
  }
  if (threshold !== undefined && task === 'multiclass') {
    throw typeError(
      'expected a binary or multilabel task for threshold, got a multiclass one, where the highest score wins; ' +
        "leave it out, give only class 1's probability, or set task: 'multilabel'",
    );
  }
  if (topK.length > 0 && task !== undefined && task !== 'multiclass') {
    throw typeError(`expected a multiclass task for topK, got a ${task} one, where threshold decides; leave topK out`);
  }
}

function ignoredTarget({ ignore, classes, task }: TaskOptions): number | undefined {
  if (typeof ignore !== 'string') return ignore;
  const index = typeof classes === 'object' && task !== 'multilabel' ? classes.indexOf(ignore) : -1;
  if (index >= 0) return index;
  throw rangeError(
    `expected ignore to be a target, got ${describe(ignore)}; give a number, or for a task that is not multilabel a name in classes`,
  );
}

/** `width` is the scores of one sample, or the classes of multiclass labels. Settings that do not apply get one value. */
export function settleTask(options: TaskOptions, width: number): Task {
  const { from, classes: given, threshold = 0.5, topK = [], calibrationBins = 15 } = options;
  const task = options.task ?? (width === 1 ? 'binary' : 'multiclass');
  const classes = task === 'binary' ? 2 : width;
  const hasScores = from !== 'labels';
  const ignore = ignoredTarget(options);
  return {
    from,
    task,
    classes,
    ...(typeof given === 'object' && { classNames: Object.freeze([...given]) }),
    threshold: hasScores && task !== 'multiclass' ? threshold : 0.5,
    ...(ignore !== undefined && { ignore }),
    topK: Object.freeze(hasScores && task === 'multiclass' ? [...new Set(topK)].sort((a, b) => a - b) : []),
    calibrationBins: hasScores ? calibrationBins : 1,
    curves: hasScores && (options.curves ?? classes <= MOST_CLASSES_WITH_CURVES),
  };
}

export const widthOf = ({ task, classes }: Task): number => (task === 'binary' ? 1 : classes);

/** The options that give this task again. */
export function optionsOf(settled: Task): TaskOptions {
  const { from, task, classes, classNames, threshold, ignore, topK, calibrationBins, curves } = settled;
  return { from, task, classes: classNames ?? classes, threshold, ignore, topK, calibrationBins, curves };
}

/** The classes come last, as their list may be long. */
export function signatureOf(settled: Task): string {
  const { from, task, classes, classNames, threshold, ignore, topK, calibrationBins, curves } = settled;
  const settings = from === 'labels' ? { ignore } : { threshold, ignore, topK, calibrationBins, curves };
  const listed = Object.entries(settings).filter(([, value]) => value !== undefined);
  const text = listed.map(([name, value]) => `${name}: ${JSON.stringify(value)}, `).join('');
  return `a ${task} classification from ${from} with ${text}classes: ${JSON.stringify(classNames ?? classes)}`;
}

/** The index of a class that is given by its index or its name. */
export function findClass({ classes, classNames }: Task, wanted: number | string): number {
  const index = typeof wanted === 'string' ? (classNames?.indexOf(wanted) ?? -1) : wanted;
  if (Number.isInteger(index) && index >= 0 && index < classes) return index;
  const names = classNames ? ` or one of ${listNames(classNames)}` : '';
  throw rangeError(`expected a class from 0 to ${classes - 1}${names}, got ${describe(wanted)}`);
}

/** The class that no average counts, if there is one. */
export const ignoredClass = ({ task, ignore }: Task): number | undefined =>
  task === 'multilabel' ? undefined : ignore;

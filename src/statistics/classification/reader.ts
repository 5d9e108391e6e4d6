import { shapeError, within } from '../../core/checks/index.js';
import { alignPair, createLayout, NUMBERS, type Pair, type Reader } from '../../core/engine/index.js';
import {
  featureNamesOf,
  isLastAxis,
  readTensor,
  readWeights,
  rowMajorView,
  shapeText,
  sizeOf,
  takeRows,
  toFloat64,
  type View,
} from '../../core/tensor/index.js';
import { refuseAmbiguousShapes } from './ambiguity.js';
import { arrange, dropClassAxis } from './arrange.js';
import { checkPredictions, readTargets, replaceNames } from './targets.js';
import { refuseUnusedOptions } from './task.js';
import type { Task, TaskOptions } from './types.js';

/** One checked input. `targets` and `weights` are row-major, and go through the samples as `predictions` does. */
export interface LabelledBatch {
  readonly predictions: View;
  readonly targets: View;
  /** With the mask multiplied in. */
  readonly weights: View | undefined;
  readonly skipNonFinite: boolean;
}

function readSampleWeights(
  weight: unknown,
  mask: unknown,
  shape: readonly number[],
  classAxis: number,
): Float64Array | undefined {
  function read(name: 'weight' | 'mask', given: unknown): Float64Array {
    const view = within(name, () => readTensor(given));
    return toFloat64(
      readWeights(name, view.shape.length > shape.length ? dropClassAxis(view, classAxis) : view, shape, []),
    );
  }
  const weights = weight === undefined ? undefined : read('weight', weight);
  if (mask === undefined) return weights;
  return read('mask', mask).map((keeps, sample) => (keeps === 0 ? 0 : (weights?.[sample] ?? 1)));
}

/** The columns of named inputs, in the order of `classes` if they are named after those, and else in their own. */
function classColumnsOf({ predictions, targets }: Pair, options: TaskOptions): readonly string[] | undefined {
  const { classes, classAxis = -1 } = options;
  const names = featureNamesOf(predictions) ?? featureNamesOf(targets);
  if (names === undefined || names.length < 2 || !isLastAxis([classAxis], 2)) return undefined;
  const given = new Set(names);
  return typeof classes === 'object' && classes.every((name) => given.has(name)) ? classes : [...names];
}

const widthText = (width: number): string => (width === 1 ? 'one score a sample' : `scores for ${width} classes`);

export function classificationReader(
  options: TaskOptions,
  taskFor: (width: number, columnNames?: readonly string[]) => Task,
): Reader<LabelledBatch> {
  const { classes, classAxis = -1 } = options;
  const indexes = typeof classes === 'object' ? new Map(classes.map((name, index) => [name, index])) : undefined;

  return {
    read(value, weight, mask, { layout, nonFinite }) {
      const columnNames = layout?.columnNames ?? classColumnsOf(value as Pair, options);
      const pair = alignPair(columnNames, value as Pair);
      const isLabels = options.from === 'labels';
      const given = within('predictions', () =>
        readTensor(isLabels ? replaceNames(pair.predictions, indexes) : pair.predictions),
      );
      const givenTargets = within('targets', () => readTensor(replaceNames(pair.targets, indexes)));
      const arranged = arrange(given, givenTargets, options);
      if (layout === undefined) refuseAmbiguousShapes(given, arranged, options);
      const { predictions, sampleShape, width } = arranged;
      if (layout !== undefined && sizeOf(layout.shape) !== width) {
        throw shapeError(
          `expected ${widthText(sizeOf(layout.shape))}, as before, got shape ${shapeText(given.shape)}; ` +
            'evaluate each model with an operator of its own',
        );
      }

      const task = taskFor(width, columnNames);
      if (options.task === undefined) refuseUnusedOptions(options, task.task);
      const weights = readSampleWeights(weight, mask, sampleShape, classAxis);
      const targets = readTargets(arranged, weights, task, nonFinite);
      checkPredictions(arranged, targets, task, nonFinite);
      const batch = {
        predictions,
        targets: rowMajorView(targets, task.task === 'multilabel' ? predictions.shape : sampleShape),
        weights: weights && rowMajorView(weights, sampleShape),
        skipNonFinite: nonFinite !== 'propagate',
      };
      const found = layout ?? (task.task === 'binary' ? NUMBERS : { ...createLayout([width], [-1]), columnNames });
      return { layout: found, batch, samples: sizeOf(sampleShape), rows: sampleShape[0] };
    },

    takeRows: ({ predictions, targets, weights, skipNonFinite }, rows) => ({
      predictions: takeRows(predictions, rows),
      targets: takeRows(targets, rows),
      weights: weights && takeRows(weights, rows),
      skipNonFinite,
    }),
  };
}

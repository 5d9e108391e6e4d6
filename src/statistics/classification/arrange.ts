// Which axis holds the classes, and how the shapes of predictions and targets fit.
import { shapeError } from '../../core/checks/index.js';
import { otherAxes, permute, resolveAxes, sameList, shapeText, sizeOf, type View } from '../../core/tensor/index.js';
import { countOf } from './task.js';
import type { TaskOptions } from './types.js';

export interface Arranged {
  /** The sample axes, and then any axis of classes. So are `targets`. */
  readonly predictions: View;
  readonly targets: View;
  readonly sampleShape: readonly number[];
  /** As `settleTask` takes it. */
  readonly width: number;
  readonly isOneHot: boolean;
}

export function classesLast(view: View, axis: number): View {
  return permute(view, [...otherAxes(view.shape.length, [axis]), axis]);
}

/** The view without an axis of length 1 that stands where the classes would. */
export function dropClassAxis(view: View, classAxis: number): View {
  const rank = view.shape.length;
  const axis = [classAxis < 0 ? classAxis + rank : classAxis, rank - 1].find((one) => view.shape[one] === 1);
  return axis === undefined ? view : permute(view, otherAxes(rank, [axis]));
}

/** A value for each sample, or `undefined` if the shape is another. */
function bySample(view: View, sampleShape: readonly number[], classAxis: number): View | undefined {
  if (view.shape.length === 0 && sizeOf(sampleShape) === 1) {
    return { ...view, shape: sampleShape, stride: sampleShape.map(() => 0) };
  }
  return [view, dropClassAxis(view, classAxis)].find(({ shape }) => sameList(shape, sampleShape));
}

function misfit(expected: string, predictions: View, targets: View, advice: string): Error {
  return shapeError(
    `expected targets of shape ${expected} for predictions of shape ${shapeText(predictions.shape)}, ` +
      `got ${shapeText(targets.shape)}; ${advice}`,
  );
}

export function arrange(predictions: View, targets: View, options: TaskOptions): Arranged {
  const { from, task, classAxis = -1 } = options;
  const { shape } = predictions;
  if (task === 'multilabel') return arrangeByClass(predictions, targets, options);
  if (from === 'labels') return arrangeSingles(predictions, targets, options, task === 'binary' ? 1 : undefined);
  const isBinary = task === undefined ? shape.length < 2 || shape.at(classAxis) === 1 : task === 'binary';
  if (!isBinary) return arrangeByClass(predictions, targets, options);
  const classes = countOf(options.classes) ?? 2;
  if (classes === 2) return arrangeSingles(predictions, targets, options, 1);
  throw shapeError(
    `expected a score for each of ${classes} classes, as in [N, ${classes}], got shape ${shapeText(shape)}; ` +
      "for predicted classes set from: 'labels', and for the scores of one sample task: 'multiclass'",
  );
}

/** For predictions that are one number a sample. */
function arrangeSingles(given: View, targets: View, options: TaskOptions, width?: number): Arranged {
  const { classAxis = -1, classes, from } = options;
  const candidates = given.shape.length > 1 ? [dropClassAxis(given, classAxis), given] : [given];
  for (const predictions of candidates) {
    const fitted = bySample(targets, predictions.shape, classAxis);
    if (fitted === undefined) continue;
    const sampleShape = predictions.shape;
    return { predictions, targets: fitted, sampleShape, width: width ?? countOf(classes)!, isOneHot: false };
  }
  const cure = from === 'labels' ? "set from to 'logits' or 'probabilities'" : "set task: 'multiclass'";
  const hasClassAxis = candidates[0].shape.length > targets.shape.length;
  const advice = hasClassAxis ? `for a score for each class, ${cure}` : 'give one target for each prediction';
  throw misfit(shapeText(candidates[0].shape), given, targets, advice);
}

/** For predictions with an axis of classes. */
function arrangeByClass(given: View, targets: View, options: TaskOptions): Arranged {
  const { classAxis = -1, task } = options;
  const { shape } = given;
  const [axis] = resolveAxes('classAxis', [classAxis], shape);
  const width = shape[axis];
  checkWidth(shape, axis, options);
  const predictions = classesLast(given, axis);
  const sampleShape = predictions.shape.slice(0, -1);
  if (sameList(targets.shape, shape)) {
    return { predictions, targets: classesLast(targets, axis), sampleShape, width, isOneHot: task !== 'multilabel' };
  }
  if (task === 'multilabel') throw misfit(shapeText(shape), given, targets, 'give a 0 or a 1 for each label');
  const indexes = bySample(targets, sampleShape, classAxis);
  if (indexes !== undefined) return { predictions, targets: indexes, sampleShape, width, isOneHot: false };

  const fittingAxis = shape.findIndex((_, one) =>
    sameList(
      shape.filter((__, other) => other !== one),
      targets.shape,
    ),
  );
  const advice = fittingAxis > 0 ? `set classAxis: ${fittingAxis}` : 'give one target for each sample';
  throw misfit(`${shapeText(sampleShape)} or, one-hot, ${shapeText(shape)}`, given, targets, advice);
}

function checkWidth(shape: readonly number[], axis: number, { classes, task }: TaskOptions): void {
  const count = countOf(classes);
  const least = task === 'multilabel' ? 1 : 2;
  if (count === undefined ? shape[axis] >= least : shape[axis] === count) return;
  const fittingAxis = shape.lastIndexOf(count ?? NaN);
  const advice =
    fittingAxis > 0
      ? `set classAxis: ${fittingAxis}`
      : shape[axis] === 1
        ? "for one score a sample, set task: 'binary'"
        : 'give classes as the model has them';
  throw shapeError(
    `expected ${count ?? `at least ${least}`} classes on axis ${axis} of the predictions, got shape ${shapeText(shape)}; ${advice}`,
  );
}

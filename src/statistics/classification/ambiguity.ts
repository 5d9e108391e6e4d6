// Shapes that fit, but that may mean something else. Only the first input is asked: a later batch of sequences may have
// as many steps as there are classes by chance.
import { shapeError } from '../../core/checks/index.js';
import { shapeText, toFloat64, type View } from '../../core/tensor/index.js';
import { classesLast, type Arranged } from './arrange.js';
import { countOf } from './task.js';
import type { TaskOptions } from './types.js';

/** `given` are the predictions as they came. */
export function refuseAmbiguousShapes(given: View, arranged: Arranged, options: TaskOptions): void {
  const { shape } = given;
  if (arranged.sampleShape.length === shape.length) return refuseClassAxis(given, arranged.targets, options);
  if (options.classAxis !== undefined || !mayHaveClassesFirst(shape, arranged, options)) return;
  throw shapeError(
    `expected classAxis for predictions of shape ${shapeText(shape)}, got none; ` +
      'set 1 if the classes come second, as in PyTorch, or -1 if they come last',
  );
}

function mayHaveClassesFirst(shape: readonly number[], arranged: Arranged, options: TaskOptions): boolean {
  const { width, isOneHot } = arranged;
  // Multilabel targets fit whichever axis is taken, so images are told by their looks.
  if (options.task === 'multilabel') return options.classes === undefined && shape.length > 3 && shape[1] < width;
  const hasScoresByClass = options.from !== 'labels' && width > 1;
  return hasScoresByClass && !isOneHot && shape.length > 2 && shape.slice(1).every((length) => length === width);
}

function isOneHotAlong(view: View, axis: number): boolean {
  const width = view.shape[axis];
  const values = toFloat64(classesLast(view, axis));
  for (let start = 0; start < values.length; start += width) {
    const filled = values.subarray(start, start + width).filter((value) => value !== 0);
    if (filled.length !== 1 || filled[0] !== 1) return false;
  }
  return values.length > 0;
}

/** Throws if an axis may well hold the classes: each of its columns would count as a sample. */
function refuseClassAxis(predictions: View, targets: View, { from, classes, classAxis = -1 }: TaskOptions): void {
  const { shape } = predictions;
  const count = countOf(classes) ?? 2;
  const holdsClasses = (axis: number): boolean =>
    from === 'labels'
      ? isOneHotAlong(targets, axis) && isOneHotAlong(predictions, axis)
      : axis === classAxis || axis === classAxis + shape.length || isOneHotAlong(targets, axis);
  const axis = shape.findIndex((length, one) => one > 0 && length === count && holdsClasses(one));
  if (axis < 0) return;
  const cure =
    from === 'labels'
      ? 'give the argMax of the predictions and of the targets'
      : `set task: 'multiclass' and classAxis: ${axis}, and read class 1's metrics with average: 'binary'`;
  throw shapeError(
    `expected one prediction for each sample, got shape ${shapeText(shape)}; if axis ${axis} holds the classes, ` +
      `${cure}; if it holds samples, give shape ${shapeText([...shape, 1])}`,
  );
}

import { shapeError } from '../../checks/index.js';
import { listAxes, resolveAxes, sameList, shapeText, type FeatureAxis } from '../../tensor/index.js';
import type { Layout } from './statistic.js';

export const RANK_ONE_ADVICE = 'set featureAxis: null for a column of samples, or featureAxis: -1 for one sample';

export function createLayout(shape: readonly number[], featureAxis: readonly number[]): Layout {
  return { shape: shape.slice(), featureAxis: Object.freeze(featureAxis.slice()) };
}

/** The features that an input of this shape has. */
export function layoutOf(shape: readonly number[], choice: FeatureAxis): Layout {
  const featureAxis = listAxes(choice, shape.length);
  const axes = resolveAxes('featureAxis', featureAxis, shape);
  return createLayout(
    axes.map((axis) => shape[axis]),
    featureAxis,
  );
}

/** Throws unless statistics laid out as `found` can join those laid out as `expected`. */
export function checkSameFeatures(expected: Layout, found: Layout): void {
  if (!sameList(expected.shape, found.shape)) {
    const text = ({ shape }: Layout): string => (shape.length === 0 ? 'numbers' : `shape ${shapeText(shape)}`);
    throw shapeError(`expected statistics of ${text(expected)}, got ${text(found)}; only the same features merge`);
  }
  checkSameAxes(expected.featureAxis, found.featureAxis);
}

/** Throws where two lists name different axes at any rank. `1` and `-1` pass, as they are one axis of a matrix. */
export function checkSameAxes(expected: readonly number[], found: readonly number[]): void {
  const differs = (axis: number, place: number): boolean => axis !== found[place] && axis < 0 === found[place] < 0;
  if (expected.length !== found.length || expected.some(differs)) {
    const lists = `${shapeText(expected)}, got ${shapeText(found)}`;
    throw shapeError(`expected statistics with featureAxis ${lists}; gather them along the same axes`);
  }
}

import { getField, isObject, shapeError, type Rule } from '../checks/index.js';
import { lastAxes, resolveAxes, shapeText } from './shape.js';

/** The axes that are kept: one, several in order, `'all'` (element by element), or `null` (pool into one number). */
export type FeatureAxis = number | readonly number[] | 'all' | null;

/** One `FeatureAxis` for everything, or one for each key of a record. */
export type FeatureAxisOption = FeatureAxis | { readonly [key: string]: FeatureAxis | undefined };

/** The type of a `featureAxis` that may have been left out. */
export type AxisChoice = FeatureAxisOption | undefined;

const choicesIn = (option: unknown): unknown[] => (isObject(option) ? Object.values(option) : [option]);
const axesIn = (choice: unknown): unknown[] =>
  choice === 'all' || choice === null || choice === undefined ? [] : [choice].flat();

export const aFeatureAxis: Rule = {
  expected: "an axis, a list of different axes, 'all', null, or a record of those by key",
  hasType: (option) => choicesIn(option).every((choice) => axesIn(choice).every((axis) => typeof axis === 'number')),
  inRange: (option: unknown) =>
    choicesIn(option)
      .map(axesIn)
      .every((axes) => axes.every(Number.isInteger) && new Set(axes).size === axes.length),
};

/** For a call that takes no records. */
export const oneFeatureAxis: Rule = {
  expected: "an axis, a list of different axes, 'all' or null",
  hasType: (axis) => !isObject(axis) && aFeatureAxis.hasType(axis),
  inRange: (axis) => aFeatureAxis.inRange!(axis),
};

/** The choice for one key of a record, or for an input that is no record. `undefined` leaves it to the default. */
export function featureAxisOf(option: FeatureAxisOption | undefined, key: string | undefined): FeatureAxis | undefined {
  if (!isObject(option)) return option as FeatureAxis | undefined;
  if (key !== undefined) return getField(option, key) as FeatureAxis | undefined;
  throw shapeError('expected a record, as featureAxis is given by key, got a single value; give one featureAxis');
}

/** A choice as the list that snapshots hold. A number, of rank 0, has no axis to keep. */
export function listAxes(choice: FeatureAxis, rank: number): readonly number[] {
  if (choice === null || rank === 0) return [];
  if (choice === 'all') return lastAxes(rank);
  return typeof choice === 'number' ? [choice] : choice.slice();
}

/** Resolves `featureAxis` for an input of this shape, which must have the given features there. */
export function matchFeatures(
  shape: readonly number[],
  featureAxis: readonly number[],
  featureShape: readonly number[],
  hint = '',
): number[] {
  const mismatch = (expected: string): Error =>
    shapeError(`expected ${expected}, got ${shape.length === 0 ? 'a number' : shapeText(shape)}${hint}`);
  if (featureAxis.length !== featureShape.length || shape.length < featureAxis.length) {
    throw mismatch(featureShape.length === 0 ? 'a number' : `features of shape ${shapeText(featureShape)}`);
  }
  const axes = resolveAxes('featureAxis', featureAxis, shape);
  if (axes.every((axis, place) => shape[axis] === featureShape[place])) return axes;
  throw mismatch(`shape ${shapeText(shape.map((_, axis) => featureShape[axes.indexOf(axis)] ?? null))}`);
}

/** `[]` says nothing of the features that its samples would have had, so it fits any. */
export function isShapelessEmpty(shape: readonly number[]): boolean {
  return shape.length === 1 && shape[0] === 0;
}

// A tensor may carry `featureNames`, the names of its last axis, by which statistics and scalers match its columns.
import { describe, listNames, shapeError, typeError } from '../checks/index.js';
import { createNdarray } from './ndarray.js';
import { readTensor } from './read.js';
import { shapeText, sizeOf } from './shape.js';
import type { Named, View } from './types.js';
import { allocateLike, forEachRun, rowMajorView } from './view.js';

/** Names the last axis of an ndarray of ours, and returns it. With no names it is left as it is. */
export function withFeatureNames<Tensor extends object>(
  tensor: Tensor,
  names: readonly string[] | undefined,
): Tensor & Named {
  if (names !== undefined) (tensor as { featureNames?: readonly string[] }).featureNames = names;
  return tensor;
}

/** The names that a tensor carries, if any. */
export function featureNamesOf(value: unknown): readonly string[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const { featureNames: names, shape } = value as Named & { shape?: unknown };
  if (names === undefined || !Array.isArray(shape) || !('data' in value)) return undefined;
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string')) {
    throw typeError(`expected a tensor's featureNames to be a list of names, got ${describe(names)}`);
  }
  if (names.length !== shape.at(-1)) {
    throw shapeError(`expected featureNames to name the last axis of ${shapeText(shape)}, got ${names.length} names`);
  }
  return names;
}

/** Whether the features are those of the last axis alone, which are the ones that a tensor's names are for. */
export const isLastAxis = (featureAxis: readonly number[], rank: number): boolean =>
  featureAxis.length === 1 && (featureAxis[0] === -1 || featureAxis[0] === rank - 1);

/** Where each wanted name is among those given, or `undefined` if the two lists are the same. */
export function findColumns(given: readonly string[], wanted: readonly string[]): number[] | undefined {
  if (given === wanted || (given.length === wanted.length && given.every((name, at) => name === wanted[at]))) {
    return undefined;
  }
  const columns = new Map(given.map((name, column) => [name, column]));
  const missing = wanted.filter((name) => !columns.has(name));
  if (missing.length > 0) {
    throw shapeError(`expected columns named ${listNames(missing)}, got only ${listNames(given) || 'none'}`);
  }
  const repeated = columns.size < given.length && wanted.find((name) => given.indexOf(name) !== columns.get(name));
  if (typeof repeated === 'string') {
    throw shapeError(`expected one column named ${describe(repeated)}, got several; give each its own name`);
  }
  return wanted.map((name) => columns.get(name)!);
}

/** A row-major copy of some columns of the last axis, with the same element type. */
export function takeColumns(view: View, columns: readonly number[]): View {
  const rows = { shape: view.shape.slice(0, -1), stride: view.stride.slice(0, -1), offset: view.offset };
  const columnStep = view.stride.at(-1)!;
  const rowCount = sizeOf(rows.shape);
  const copy = allocateLike(view.data, rowCount * columns.length);
  let filled = 0;
  forEachRun(rows, 0, rowCount, (from, rowStep, length) => {
    for (let row = 0; row < length; row++) {
      for (const column of columns) copy[filled++] = view.data[from + row * rowStep + column * columnStep];
    }
  });
  return rowMajorView(copy, [...rows.shape, columns.length]);
}

/**
 * A named tensor with just the wanted columns, in that order: the tensor itself if it has those already, and otherwise
 * a named copy. Where either side has no names, columns go by position and the value is returned as it is.
 */
export function selectFeatures(value: unknown, wanted: readonly string[] | undefined): unknown {
  const given = wanted && featureNamesOf(value);
  const columns = given && findColumns(given, wanted);
  if (columns === undefined) return value;
  const { data, shape } = takeColumns(readTensor(value), columns);
  return withFeatureNames(createNdarray(data, shape), wanted);
}

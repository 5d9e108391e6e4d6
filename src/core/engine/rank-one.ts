// With no `featureAxis`, a tensor of rank 1 is one sample of many features. These refuse it where that is unlikely.
import { keyPlace, shapeError, withinKey } from '../checks/index.js';
import {
  featureAxisOf,
  isRecord,
  isShapelessEmpty,
  isTensor,
  shapeOf,
  shapeText,
  type FeatureAxisOption,
} from '../tensor/index.js';
import { RANK_ONE_ADVICE } from './layout.js';

function tensorShapes(record: Record<string, unknown>): [key: string, shape: readonly number[]][] {
  const keys = Object.keys(record).filter((key) => isTensor(record[key]));
  return keys.map((key) => [key, withinKey(key, () => shapeOf(record[key]))]);
}

const ambiguity = (got: string): string => `expected a featureAxis for shape ${got}, got none; ${RANK_ONE_ADVICE}`;

const ambiguousKey = (key: string, got: string): Error =>
  shapeError(`${keyPlace(key)}: ${ambiguity(got)}; by key, that is featureAxis: {${JSON.stringify(key)}: null}`);

/** For a single input, where the statistics of one sample are never what was meant. */
export function refuseRankOne(value: unknown, featureAxis: FeatureAxisOption | undefined): void {
  if (isRecord(value)) {
    for (const [key, shape] of tensorShapes(value)) {
      if (shape.length === 1 && featureAxisOf(featureAxis, key) === undefined)
        throw ambiguousKey(key, shapeText(shape));
    }
  } else if (featureAxis === undefined && isTensor(value)) {
    const shape = shapeOf(value);
    if (shape.length === 1) throw shapeError(ambiguity(shapeText(shape)));
  }
}

/** For the first record of a stream: labels of shape `[N]` beside a batch of `N` rows are a column of samples. */
export function refuseLabelColumn(record: Record<string, unknown>, featureAxis: FeatureAxisOption | undefined): void {
  const shapes = tensorShapes(record);
  for (const [key, shape] of shapes) {
    if (shape.length !== 1 || isShapelessEmpty(shape) || featureAxisOf(featureAxis, key) !== undefined) continue;
    const batch = shapes.find(([, other]) => other.length > 1 && other[0] === shape[0]);
    if (batch)
      throw ambiguousKey(
        key,
        `${shapeText(shape)} beside the batch ${JSON.stringify(batch[0])} of shape ${shapeText(batch[1])}`,
      );
  }
}

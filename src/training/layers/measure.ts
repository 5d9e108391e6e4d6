// The moments of tensors wherever they lie. A result is a promise only if it has to come from a GPU.
import { getField } from '../../core/checks/index.js';
import { readTensor, toFloat64, type Value } from '../../core/tensor/index.js';
import { combineStats, moments, type Moments } from '../../statistics/index.js';
import { download } from '../read-all.js';
import { deviceMoments, isOnDevice, withTemporaries } from './device-moments.js';

export type Eventually<Result> = Result | Promise<Result>;

/** Calls `next` at once unless one of `parts` is a promise. */
export function whenReady<Part, Result>(
  parts: readonly Eventually<Part>[],
  next: (parts: Part[]) => Result,
): Eventually<Result> {
  return parts.some((part) => part instanceof Promise) ? Promise.all(parts).then(next) : next(parts as Part[]);
}

const total = (parts: readonly Eventually<Moments>[]): Eventually<Moments> =>
  whenReady(parts, ([first, ...others]) => (others.length === 0 ? first : combineStats(first, ...others)));

function fromMainMemory(tensor: unknown, measure: (value: Value) => Moments): Eventually<Moments> {
  const value = typeof tensor === 'object' ? download(tensor as object) : tensor;
  return whenReady([value as Eventually<Value>], ([ready]) => measure(ready));
}

export function measureMoments(tensors: readonly unknown[], featureAxis: number | null): Eventually<Moments> {
  return total(
    tensors.map((tensor) =>
      isOnDevice(tensor)
        ? deviceMoments(tensor, featureAxis)
        : fromMainMemory(tensor, (value) => moments(value, { featureAxis })),
    ),
  );
}

const UNIT_RANGE = { middle: 0.5, reach: 0.5 };
const SIGNED_RANGE = { middle: 0, reach: 1 };
const RANGES = { sigmoid: UNIT_RANGE, hardsigmoid: UNIT_RANGE, tanh: SIGNED_RANGE, hardtanh: SIGNED_RANGE };

/** Past this share of their reach, tanh and the sigmoid have under a tenth of their steepest slope. */
const FLAT_FROM = 0.95;

/** The moments of whether each output lies where `activation` is flat; nothing for one that has no two bounds. */
export function measureSaturation(tensors: readonly unknown[], activation: string): Eventually<Moments> | undefined {
  const range = getField(RANGES, activation.toLowerCase().replace(/[^a-z]/g, ''));
  if (!range) return undefined;
  const { middle } = range;
  const limit = FLAT_FROM * range.reach;

  function ofValues(value: Value): Moments {
    const outputs = toFloat64(readTensor(value));
    const isFlat = new Uint8Array(outputs.length);
    for (let index = 0; index < outputs.length; index++) isFlat[index] = +(Math.abs(outputs[index] - middle) > limit);
    return moments(isFlat, { featureAxis: null });
  }

  return total(
    tensors.map((tensor) => {
      if (!isOnDevice(tensor)) return fromMainMemory(tensor, ofValues);
      return withTemporaries((temporary) => {
        const distance = temporary(temporary(tensor.sub(middle)).abs());
        return deviceMoments(temporary(distance.greater(limit)), null);
      });
    }),
  );
}

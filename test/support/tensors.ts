import fc from 'fast-check';

const SEED = 20_261_225;

/** Checks a property, which may be async, on seeded inputs. */
export function check<T>(arbitrary: fc.Arbitrary<T>, numRuns: number, property: (value: T) => unknown) {
  const run = fc.asyncProperty(arbitrary, async (value) => void (await property(value)));
  return fc.assert(run, { seed: SEED, numRuns, endOnFailure: true });
}

/** Uniform numbers in [0, 1), for bulk data that fast-check would be slow to make. */
export function randomFrom(seed: number) {
  let state = seed >>> 0;
  const word = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 6;
  return () => (word() * 2 ** 26 + word()) / 2 ** 52;
}

export const sizeOf = (shape: readonly number[]) => shape.reduce((size, length) => size * length, 1);

/** For each element in row-major order, the sum of its indexes times their axes' steps. */
function weightedIndexes(shape: readonly number[], steps: readonly number[]): number[] {
  let sums = [0];
  shape.forEach((length, axis) => {
    const longer: number[] = [];
    for (const sum of sums) for (let index = 0; index < length; index++) longer.push(sum + index * steps[axis]);
    sums = longer;
  });
  return sums;
}

export const dtypes = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
};
export const layouts = ['row-major', 'column-major', 'reversed', 'gapped', 'cropped'] as const;

/** Row-major `values` as `{data, shape, stride, offset}` in a layout whose unused elements would spoil any value. */
export function layOut(
  values: ArrayLike<number>,
  shape: number[],
  layout: (typeof layouts)[number],
  Kind: any = Float64Array,
) {
  const axes = shape.map((_, axis) => axis);
  const stride = shape.map(() => 0);
  let step = layout === 'gapped' ? 2 : 1;
  for (const axis of layout === 'column-major' ? axes : axes.reverse()) {
    stride[axis] = layout === 'reversed' ? -step : step;
    step *= Math.max(1, shape[axis]) + (layout === 'cropped' ? 1 : 0);
  }
  const padding = layout === 'row-major' ? 0 : 3;
  const offset = layout === 'reversed' ? step - 1 + padding : padding;
  const data = new Kind(step + 2 * padding).fill(Kind.name.startsWith('Float') ? NaN : 99);
  weightedIndexes(shape, stride).forEach((position, flat) => (data[offset + position] = values[flat]));
  return { data, shape, stride, offset };
}

/** For each element in row-major order, the number of its feature. */
export function featureOfEach(shape: readonly number[], featureAxes: readonly number[]): number[] {
  const axes = featureAxes.map((axis) => (axis + shape.length) % shape.length);
  const steps = shape.map(() => 0);
  axes.reduceRight((step, axis) => (steps[axis] = step) * shape[axis], 1);
  return weightedIndexes(shape, steps);
}

/** A value of a snapshot as a flat list. */
export const flat = (result: any): number[] => (typeof result === 'number' ? [result] : Array.from(result.data));

/** Standard normal numbers, by Box and Muller. */
export function normalFrom(seed: number) {
  const random = randomFrom(seed);
  return () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

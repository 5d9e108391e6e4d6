import { shapeError, within } from '../core/checks/index.js';
import { Row } from '../core/kernels/index.js';
import {
  readTensor,
  sameList,
  shapeText,
  sizeOf,
  toFloat64,
  toOutput,
  type Figure,
  type Float64NdArray,
  type Value,
} from '../core/tensor/index.js';
import {
  degreesOfFreedom,
  forEachResultRun,
  momentTableOf,
  readReduction,
  type Reduced,
  type ReducedAxis,
  type ReduceOptions,
  type Reduction,
  type VarianceOptions,
} from './read-reduction.js';
import { Sums } from './sums.js';

/**
 * The sum over `axis` (by default all), compensated and in float64 whatever the input. The sum of nothing is 0.
 *
 * @example
 * ```ts
 * import { sum } from 'rxjs-metrics/tensor';
 *
 * console.log(sum([1e18, 1, -1e18]), ...sum([[1, 2], [3, 4]], { axis: 0 }).data); // → 1 4 6
 * ```
 */
export function sum<
  Tensor extends Value,
  const Axis extends ReducedAxis | undefined = undefined,
  KeepDims extends boolean = false,
>(x: Tensor, options?: ReduceOptions<Axis, KeepDims>): Reduced<Tensor, Axis, KeepDims>;
export function sum(x: Value, options?: ReduceOptions): Figure {
  return reduce('sum', x, options, (reduction) => {
    const sums = new Sums(reduction.size);
    forEachResultRun(reduction, (values, from, length, slot, step) => {
      if (step === 0) sums.addAll(slot, values, from, from + length);
      else for (let index = 0; index < length; index++) sums.add(slot + index * step, values[from + index]);
    });
    return sums.read();
  });
}

/**
 * The mean over `axis` (by default all), in float64. Constant data gives exactly that constant, and no data NaN.
 *
 * @example
 * ```ts
 * import { mean } from 'rxjs-metrics/tensor';
 *
 * console.log(...mean([[1, 2], [3, 5]], { axis: -1 }).data); // → 1.5 4
 * ```
 */
export function mean<
  Tensor extends Value,
  const Axis extends ReducedAxis | undefined = undefined,
  KeepDims extends boolean = false,
>(x: Tensor, options?: ReduceOptions<Axis, KeepDims>): Reduced<Tensor, Axis, KeepDims>;
export function mean(x: Value, options?: ReduceOptions): Figure {
  return reduce('mean', x, options, (reduction) => {
    const means = momentRow(reduction, Row.Mean);
    return reduction.samples === 0 ? means.fill(NaN) : means;
  });
}

/**
 * The variance over `axis` (by default all), in float64. It divides by n − 1, so one sample gives NaN, unless
 * `biasCorrected` is false. `Moments` differ on both points: they name the axes kept, and divide by n.
 *
 * @example
 * ```ts
 * import { variance } from 'rxjs-metrics/tensor';
 *
 * console.log(variance([1, 3]), variance([1, 3], { biasCorrected: false })); // → 2 1
 * ```
 */
export function variance<
  Tensor extends Value,
  const Axis extends ReducedAxis | undefined = undefined,
  KeepDims extends boolean = false,
>(x: Tensor, options?: VarianceOptions<Axis, KeepDims>): Reduced<Tensor, Axis, KeepDims>;
export function variance(x: Value, options?: VarianceOptions): Figure {
  return reduce('variance', x, options, (reduction) => variancesOf(reduction, options));
}

/**
 * The square root of {@link variance}, with the same options.
 *
 * @example
 * ```ts
 * import { std } from 'rxjs-metrics/tensor';
 *
 * console.log(std([1, 3, 5])); // → 2
 * ```
 */
export function std<
  Tensor extends Value,
  const Axis extends ReducedAxis | undefined = undefined,
  KeepDims extends boolean = false,
>(x: Tensor, options?: VarianceOptions<Axis, KeepDims>): Reduced<Tensor, Axis, KeepDims>;
export function std(x: Value, options?: VarianceOptions): Figure {
  return reduce('std', x, options, (reduction) => variancesOf(reduction, options).map(Math.sqrt));
}

function reduce(
  call: string,
  x: Value,
  options: VarianceOptions | undefined,
  compute: (reduction: Reduction) => Float64Array,
): Figure {
  const reduction = within(call, () => readReduction(x, options));
  return toOutput(compute(reduction), reduction.resultShape);
}

function momentRow(reduction: Reduction, row: number): Float64Array {
  return momentTableOf(reduction).slice(row * reduction.size, (row + 1) * reduction.size);
}

function variancesOf(reduction: Reduction, options: VarianceOptions | undefined): Float64Array {
  const degrees = degreesOfFreedom(reduction, options);
  return momentRow(reduction, Row.M2).map((squares) => squares / degrees);
}

/**
 * The backward pass of `variance(x, options)`: `upstream · 2(x − mean) / (n − 1)`, or `/ n` if `biasCorrected` is
 * false. The result is float64 and shaped as `x`.
 *
 * @param upstream The gradient with respect to the variance: one number for all, or shaped as the variance, with or
 * without the reduced axes.
 * @throws `ShapeError` if `upstream` has another shape.
 *
 * @example
 * ```ts
 * import { varianceGradient } from 'rxjs-metrics/tensor';
 *
 * console.log(...varianceGradient([1, 2, 6], 1).data); // → -2 -1 3
 * ```
 */
export function varianceGradient<Tensor extends Value>(
  x: Tensor,
  upstream: Value,
  options?: VarianceOptions,
): Tensor extends number | boolean ? number : Float64NdArray;
export function varianceGradient(x: Value, upstream: Value, options?: VarianceOptions): Figure {
  return within('varianceGradient', () => {
    const reduction = readReduction(x, options);
    const { size, view } = reduction;
    const degrees = degreesOfFreedom(reduction, options);
    const factors = within('upstream', () => readUpstream(upstream, reduction)).map((value) => (2 * value) / degrees);
    const table = momentTableOf(reduction);

    const gradient = new Float64Array(sizeOf(view.shape));
    let done = 0;
    forEachResultRun(reduction, (values, from, length, first, step) => {
      for (let index = 0, slot = first; index < length; index++, slot += step) {
        // Far from 0, the rounding of the mean alone would swamp a small deviation.
        const deviation = values[from + index] - table[Row.Mean * size + slot] - table[Row.MeanLow * size + slot];
        gradient[done++] = factors[slot] * deviation;
      }
    });
    return toOutput(gradient, view.shape);
  });
}

function readUpstream(upstream: Value, { bareShape, fullShape, size }: Reduction): Float64Array {
  const view = readTensor(upstream);
  if (view.shape.length === 0) return new Float64Array(size).fill(view.data[view.offset]);
  if (sameList(view.shape, bareShape) || sameList(view.shape, fullShape)) return toFloat64(view);
  const shapes = `${shapeText(bareShape)} or ${shapeText(fullShape)}`;
  throw shapeError(`expected a number or the shape of the variance, ${shapes}, got ${shapeText(view.shape)}`);
}

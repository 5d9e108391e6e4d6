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
  type Reduction,
  type VarianceOptions,
} from './read-reduction.js';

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

// Moments of a TF.js tensor on a GPU, by its own methods. Five numbers for each feature are read back.
import { resolveAxes, sizeOf } from '../../core/tensor/index.js';
import { momentsFrom, type Moments } from '../../statistics/index.js';
import { download, isInMainMemory } from '../read-all.js';

type Reduction = (axes: number[], keepDims: true) => DeviceTensor;

/** What is used of a TF.js tensor. */
export interface DeviceTensor {
  readonly shape: readonly number[];
  readonly dataId?: object;
  readonly isDisposed?: boolean;
  readonly mean: Reduction;
  readonly min: Reduction;
  readonly max: Reduction;
  cast(type: 'float32'): DeviceTensor;
  sub(other: DeviceTensor | number): DeviceTensor;
  div(other: DeviceTensor): DeviceTensor;
  maximum(other: number): DeviceTensor;
  greater(other: number): DeviceTensor;
  abs(): DeviceTensor;
  square(): DeviceTensor;
  concat(others: DeviceTensor[], axis: number): DeviceTensor;
  reshape(shape: number[]): DeviceTensor;
  dispose(): void;
}

/** Marks a new tensor to be freed, and gives it back. */
export type Temporary = (tensor: DeviceTensor) => DeviceTensor;

/** Near the smallest normal float32. A GPU may flush smaller numbers to 0. */
const SMALLEST_SPREAD = 2 ** -120;

export function isOnDevice(tensor: unknown): tensor is DeviceTensor {
  const { dataId, mean, isDisposed, shape } = tensor as DeviceTensor;
  const isReducible = dataId !== undefined && typeof mean === 'function' && !isDisposed && sizeOf(shape) > 0;
  return isReducible && !isInMainMemory({ dataId });
}

/** `tf.tidy`, which cannot be imported. */
export function withTemporaries<Result>(work: (temporary: Temporary) => Result): Result {
  const tensors: DeviceTensor[] = [];
  try {
    return work((tensor) => (tensors.push(tensor), tensor));
  } finally {
    for (const tensor of tensors) tensor.dispose();
  }
}

/** All the work is queued before this returns, so `tensor` may then be disposed. */
export function deviceMoments(tensor: DeviceTensor, featureAxis: number | null): Promise<Moments> {
  const { shape } = tensor;
  const [kept] = featureAxis === null ? [] : resolveAxes('featureAxis', [featureAxis], shape);
  const axes = [...shape.keys()].filter((axis) => axis !== kept);
  const features = kept === undefined ? 1 : shape[kept];

  const table = withTemporaries((temporary) => {
    const values = temporary(tensor.cast('float32'));
    const [min, max] = [temporary(values.min(axes, true)), temporary(values.max(axes, true))];
    const centre = temporary(values.mean(axes, true));
    // Centred, so that an offset costs no digits; scaled, so that the squares of 1e-30 and of 1e30 stay in float32.
    const spread = temporary(temporary(max.sub(min)).maximum(SMALLEST_SPREAD));
    const scaled = temporary(temporary(values.sub(centre)).div(spread));
    const residual = temporary(scaled.mean(axes, true));
    const meanSquare = temporary(temporary(scaled.square()).mean(axes, true));
    const [first, ...others] = [min, max, centre, residual, meanSquare].map((row) => temporary(row.reshape([1, -1])));
    return download(temporary(first.concat(others, 0))) as Promise<{ data: Float32Array }>;
  });

  return Promise.resolve(table).then(({ data }) => {
    const byFeature = Array.from({ length: features }, (_, feature) =>
      featureStatistics([0, 1, 2, 3, 4].map((row) => data[row * features + feature])),
    );
    const column = (name: keyof FeatureStatistics): number | number[] =>
      featureAxis === null ? byFeature[0][name] : byFeature.map((one) => one[name]);
    return momentsFrom({
      count: sizeOf(shape) / features,
      mean: column('mean'),
      variance: column('variance'),
      min: column('min'),
      max: column('max'),
      featureAxis: featureAxis ?? undefined,
    });
  });
}

type FeatureStatistics = Record<'mean' | 'variance' | 'min' | 'max', number>;

function featureStatistics([min, max, centre, residual, meanSquare]: number[]): FeatureStatistics {
  if (Number.isNaN(centre)) return { mean: NaN, variance: NaN, min: NaN, max: NaN };
  if (!Number.isFinite(centre)) return { mean: centre, variance: NaN, min, max };
  if (min === max) return { mean: min, variance: 0, min, max };
  const spread = Math.max(Math.fround(max - min), SMALLEST_SPREAD);
  // The residual is what the float32 mean was off by.
  const variance = Math.max(0, meanSquare - residual ** 2) * spread ** 2;
  return { mean: centre + residual * spread, variance: Number.isFinite(variance) ? variance : NaN, min, max };
}

import {
  aBoolean,
  aPositiveInteger,
  checkExclusive,
  checkOptions,
  describe,
  getField,
  isObject,
  numberRule,
  typeError,
  within,
  type Rule,
  type Rules,
} from '../core/checks/index.js';
import {
  isTensor,
  type NumberArray,
  type RankedNdArray,
  type TensorLike,
  type ShapeLike,
} from '../core/tensor/index.js';
import { checkKeys, readDataSet, takeBatch, type BatchDtype, type DataSet, type DataViews } from './data-set.js';
import { seededRandom } from '../statistics/random.js';

/** One element type for a whole data set, or one for each of some keys of a record. */
export type BatchDtypes = BatchDtype | { readonly [key: string]: BatchDtype | undefined };

/** The options of {@link batches}. */
export interface BatchOptions<Dtype extends BatchDtypes | undefined = BatchDtypes | undefined> {
  /** The most rows in a batch. Default 32. */
  readonly batchSize?: number;
  /** How many times to go through the data; may be `Infinity`. Default 1. */
  readonly epochs?: number;
  /** Gives the rows in a new random order in each epoch. */
  readonly shuffle?: boolean;
  /** An integer that fixes the shuffle: every iteration then gives the same batches. It needs `shuffle`. */
  readonly seed?: number;
  /** Makes the sizes differ by at most 1: 10 rows at 8 give 5 + 5, not 8 + 2. Not with `dropLast`. */
  readonly balance?: boolean;
  /** Leaves out each epoch's last batch if it is short. */
  readonly dropLast?: boolean;
  /** The element type of the batches, as `'float32'` or `{xs: 'float32', ys: 'int32'}`. By default the data's own. */
  readonly dtype?: Dtype;
}

type ArrayOf<Dtype> = Dtype extends BatchDtype
  ? { float32: Float32Array; float64: Float64Array; int32: Int32Array }[Dtype]
  : NumberArray;

/** Some rows of a data set: an ndarray, or a record of ndarrays with the same keys. */
export type Batch<Data, Dtype = undefined> = Data extends TensorLike
  ? RankedNdArray<ArrayOf<Dtype>, ShapeLike<Data>>
  : {
      -readonly [Key in keyof Data]: RankedNdArray<
        ArrayOf<Key extends keyof Dtype ? Dtype[Key] : Dtype>,
        ShapeLike<Data[Key]>
      >;
    };

/** What {@link batches} gives. Each iteration starts from the first batch. */
export interface Batches<Item> extends Iterable<Item> {
  /** Batch `index` belongs to epoch `Math.floor(index / batchesPerEpoch)`. */
  readonly batchesPerEpoch: number;
}

const dtypesIn = (value: unknown): unknown[] =>
  isObject(value) ? Object.values(value).filter((dtype) => dtype !== undefined) : [value];

export const batchDtypes: Rule = {
  expected: "'float32', 'float64' or 'int32', or a record of those",
  hasType: (value) => dtypesIn(value).every((dtype) => typeof dtype === 'string'),
  inRange: (value) => dtypesIn(value).every((dtype) => ['float32', 'float64', 'int32'].includes(dtype as string)),
};

const batchRules = (): Rules<BatchOptions> => ({
  batchSize: aPositiveInteger,
  epochs: numberRule('a positive integer or Infinity', (value) => value > 0 && Math.floor(value) === value),
  shuffle: aBoolean,
  seed: numberRule('an integer', Number.isSafeInteger),
  balance: aBoolean,
  dropLast: aBoolean,
  dtype: batchDtypes,
});

/**
 * Cuts a tensor, or a record of tensors that share axis 0, into batches of rows. The result can be iterated any number
 * of times, by `for…of`, `from` or `fromLoop`.
 *
 * Each batch is row-major with a `data` of exactly its size, so `tf.tensor(batch.data, batch.shape)` is right. Unless
 * it is shuffled, strided or converted, it is **a view on the data**: the data is kept, not copied, so leave it
 * unchanged while you iterate. Data with no rows gives no batches. `featureNames` are kept.
 *
 * @throws `ShapeError` if the tensors differ in rows. While iterating, a `RangeError` for a value that `'int32'` does
 * not hold.
 *
 * @example
 * ```ts
 * import { batches } from 'rxjs-metrics';
 *
 * const data = { xs: [[1, 2], [3, 4], [5, 6]], ys: [0, 1, 0] };
 * for (const { xs, ys } of batches(data, { batchSize: 2, dtype: 'float32' })) console.log(xs.shape, ys.shape);
 * // → [ 2, 2 ] [ 2 ]
 * // → [ 1, 2 ] [ 1 ]
 * ```
 */
export function batches<Data extends DataSet<Data>, const Dtype extends BatchDtypes | undefined = undefined>(
  data: Data,
  options?: BatchOptions<Dtype>,
): Batches<Batch<Data, Dtype>>;
export function batches(data: unknown, options: BatchOptions = {}): Batches<unknown> {
  return within('batches', () => {
    checkOptions(options, batchRules());
    checkExclusive(options, 'balance', 'dropLast', 'balanced batches leave no short one to drop');
    // An explicit false may come from a flag, as in {shuffle: isTraining, seed}.
    if (options.seed !== undefined && options.shuffle === undefined) {
      throw typeError('expected shuffle beside seed, got seed alone, which shuffles nothing; add shuffle: true');
    }
    checkDtypeKeys(options.dtype, data);
    return cutIntoBatches('batches', readDataSet(data), options);
  });
}

/** The batches of a data set that has been read. `call` is named in errors that come while iterating. */
export function cutIntoBatches(call: string, dataSet: DataViews, options: BatchOptions): Batches<unknown> {
  const { batchSize = 32, epochs = 1, shuffle, seed, balance, dropLast, dtype } = options;
  const { rowCount } = dataSet;
  const batchesPerEpoch = (dropLast ? Math.floor : Math.ceil)(rowCount / batchSize);
  const dtypeOf = (key?: string): BatchDtype | undefined => (typeof dtype === 'object' ? getField(dtype, key!) : dtype);

  function startOf(batch: number): number {
    if (!balance) return Math.min(batch * batchSize, rowCount);
    return batch * Math.floor(rowCount / batchesPerEpoch) + Math.min(batch, rowCount % batchesPerEpoch);
  }

  function* iterate(): Generator<unknown> {
    const random = seed === undefined ? Math.random : seededRandom(seed);
    for (let epoch = 0; epoch < epochs && batchesPerEpoch > 0; epoch++) {
      const order = shuffle ? shuffledIndexes(rowCount, random) : undefined;
      for (let batch = 0; batch < batchesPerEpoch; batch++) {
        const start = startOf(batch);
        const end = startOf(batch + 1);
        const rows = order ? order.subarray(start, end) : { start, length: end - start };
        yield within(call, () => takeBatch(dataSet, rows, dtypeOf));
      }
    }
  }

  return { batchesPerEpoch, [Symbol.iterator]: iterate };
}

/** Throws unless a `dtype` that is given by key fits the data. */
export function checkDtypeKeys(dtype: BatchDtypes | undefined, data: unknown): void {
  if (typeof dtype !== 'object') return;
  if (isTensor(data)) throw typeError(`expected one dtype for a single tensor, got ${describe(dtype)}`);
  checkKeys('dtype', Object.keys(dtype), data);
}

/** 0 to `length − 1` in random order, by the inside-out Fisher–Yates shuffle. */
function shuffledIndexes(length: number, random: () => number): Uint32Array {
  const indexes = new Uint32Array(length);
  for (let index = 0; index < length; index++) {
    const other = Math.floor(random() * (index + 1));
    indexes[index] = indexes[other];
    indexes[other] = index;
  }
  return indexes;
}

import { isObject, keyPlace, locate, setField } from '../core/checks/index.js';
import { isSnapshotLike } from '../core/engine/index.js';
import {
  copyView,
  featureNamesOf,
  isRecord,
  isTensor,
  isTypedArray,
  readValue,
  viewToNdarray,
  withFeatureNames,
  type ByRank,
  type RankedNdArray,
  type TensorLike,
  type NumberArray,
  type ShapeLike,
} from '../core/tensor/index.js';

/** `T` with a number or an ndarray in place of each tensor. */
export type TensorsRead<T> = T extends TensorLike
  ? ByRank<T, number, RankedNdArray<NumberArray, ShapeLike<T>>>
  : T extends Date | ReadonlyMap<unknown, unknown> | ReadonlySet<unknown> | ((...args: never) => unknown)
    ? T
    : { [Key in keyof T]: TensorsRead<T[Key]> };

type Fields = Record<string, unknown>;

/** The lengths of nested arrays, going by their first items. */
const leadingLengths = (item: unknown): string =>
  Array.isArray(item) || isTypedArray(item) ? `${item.length} ${leadingLengths(item[0])}` : '';

/**
 * Whether an array holds separate things, and not the rows of one tensor: other objects, as the result of
 * `model.evaluate` does, or arrays of different shapes, as the gradients of a layer's weights and bias.
 */
export function isList(value: unknown): value is unknown[] {
  if (!Array.isArray(value)) return false;
  const isThing = (item: unknown): boolean =>
    Array.isArray(item) ? isList(item) : typeof item === 'string' || (item === Object(item) && !isTypedArray(item));
  const firstLengths = leadingLengths(value[0]);
  return value.some((item) => isThing(item) || leadingLengths(item) !== firstLengths);
}

const isPlainRecord = (value: unknown): boolean =>
  isRecord(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/**
 * Copies each tensor in `input`, which may be one, or records and lists of them. Every read starts at once. `output`
 * has the result once `done` has resolved, or already if there is no `done`.
 */
export function readAll(input: unknown, dispose: boolean): { output: { value?: unknown }; done?: Promise<unknown> } {
  const reads = new Map<object, unknown>();
  const waits: Promise<unknown>[] = [];
  const errors: unknown[] = [];

  function read(value: unknown, target: Fields, key: string, path: readonly string[]): void {
    // Its lists are no tensors, and it would no longer merge with ndarrays in their place.
    if (isSnapshotLike(value)) return setField<unknown>(target, key, value);
    // Below the top, an instance of a class is left alone: it may be a whole model.
    if (isList(value) || (path.length === 0 ? isRecord(value) : isPlainRecord(value))) {
      const fields = (Array.isArray(value) ? [] : {}) as Fields;
      setField<unknown>(target, key, fields);
      for (const [name, field] of Object.entries(value as Fields)) read(field, fields, name, [...path, name]);
      return;
    }
    setField(target, key, value);
    if (!isTensor(value)) return;

    const store = (result: unknown): void => setField(target, key, result);
    const fail = (error: unknown): unknown =>
      errors.push(path.length ? locate(error, keyPlace(path.join('.'))) : error);
    try {
      if (!reads.has(value)) reads.set(value, download(value));
      const result = reads.get(value);
      if (result instanceof Promise) waits.push(result.then(store, fail));
      else store(result);
    } catch (error) {
      reads.set(value, undefined);
      fail(error);
    }
  }

  // Errors wait until here, so that one bad field does not leak the others.
  function finish(): void {
    if (dispose) for (const tensor of reads.keys()) release(tensor as Fields);
    if (errors.length > 0) throw errors[0];
  }

  const output = {};
  read(input, output, 'value', []);
  if (waits.length > 0) return { output, done: Promise.all(waits).then(finish) };
  finish();
  return { output };
}

function release(tensor: Fields): void {
  // A `tf.Variable` is a weight that the model still needs; `tf.tidy` spares it too.
  if (typeof tensor.dispose === 'function' && typeof tensor.assign !== 'function') tensor.dispose();
}

interface TfjsFields {
  readonly shape: readonly number[];
  readonly dataId?: object;
  kept?: boolean;
  data(): Promise<unknown>;
  clone?(): TfjsFields;
  dispose?(): void;
}

interface TfjsEngine {
  readonly registry?: Fields;
  readonly state?: { readonly tensorInfo?: WeakMap<object, { readonly backend: unknown }> };
}

const BACKENDS_IN_MAIN_MEMORY = ['cpu', 'wasm', 'tensorflow'];

/** A copy of any tensor as a number or an ndarray; a promise of that if it has to come from a GPU. */
export function download(tensor: object): unknown {
  const fields = tensor as Fields;
  if (typeof fields.dataSync === 'function') {
    const mustWait = typeof fields.data === 'function' && !fields.isDisposed && !isInMainMemory(tensor as TfjsFields);
    return mustWait ? downloadTfjs(tensor as TfjsFields) : copy(tensor);
  }
  const { location = 'cpu', getData } = isObject(fields.ort_tensor) ? fields.ort_tensor : fields;
  if (typeof getData !== 'function' || ['cpu', 'cpu-pinned', 'none'].includes(location as string)) return copy(tensor);
  return downloadOnnx((fields.ort_tensor ?? fields) as Fields);
}

function copy(tensor: unknown): unknown {
  const value = readValue(tensor);
  if (typeof value === 'number') return value;
  return withFeatureNames(viewToNdarray(copyView(value)), featureNamesOf(tensor));
}

// Reading at once keeps results in step with a synchronous loop, so that `earlyStopping` stops it at the right step.
// A tensor does not tell where it lives, but TF.js's engine is a global. Should that change, reads are merely later.
export function isInMainMemory({ dataId }: Pick<TfjsFields, 'dataId'>): boolean {
  const engine = (globalThis as { _tfengine?: TfjsEngine })._tfengine;
  const backend = dataId && engine?.state?.tensorInfo?.get(dataId)?.backend;
  return backend !== undefined && BACKENDS_IN_MAIN_MEMORY.some((name) => engine?.registry?.[name] === backend);
}

async function downloadTfjs(tensor: TfjsFields): Promise<unknown> {
  // A clone shares the memory, and holds it if the tensor is disposed during the read. `kept` is all that `tf.keep` sets.
  const clone = tensor.clone?.();
  if (clone) clone.kept = true;
  try {
    return copy({ data: await (clone ?? tensor).data(), shape: tensor.shape });
  } finally {
    clone?.dispose?.();
  }
}

async function downloadOnnx(tensor: Fields): Promise<unknown> {
  const { dims, type } = tensor;
  return copy({ data: await (tensor.getData as () => Promise<unknown>)(), dims, type });
}

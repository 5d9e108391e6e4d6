import { isObject } from '../core/checks/index.js';
import { copyView, featureNamesOf, readValue, viewToNdarray, withFeatureNames } from '../core/tensor/index.js';

type Fields = Record<string, unknown>;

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
function isInMainMemory({ dataId }: TfjsFields): boolean {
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

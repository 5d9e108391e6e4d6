import type { NdArray } from 'ndarray';
import { describe, keyPlace, mapFields, rangeError, shapeError, typeError } from '../core/checks/index.js';
import {
  copyView,
  createNdarray,
  featureNamesOf,
  isRecord,
  isRowMajor,
  isTensor,
  readTensor,
  shapeText,
  sizeOf,
  takeRows,
  withFeatureNames,
  type Named,
  type NumberArray,
  type TensorLike,
  type View,
} from '../core/tensor/index.js';

/** A tensor, or a record of tensors that share axis 0. */
export type DataSet<Data> = TensorLike | (object & { readonly [Key in keyof Data]: TensorLike | undefined });

/** An element type that batches can be converted to. */
export type BatchDtype = 'float32' | 'float64' | 'int32';

/** Rows side by side, or the indexes of any rows. */
type RowChoice = { readonly start: number; readonly length: number } | Uint32Array;

type Rows = NdArray<NumberArray>;

/** A data set once read and checked: one tensor, or tensors by key. */
export interface DataViews {
  readonly rowCount: number;
  readonly view?: View & Named;
  readonly views?: Record<string, View & Named>;
}

const fieldsOf = (data: unknown): [string, unknown][] =>
  isRecord(data) ? Object.entries(data).filter(([, field]) => field !== undefined) : [];

/** Throws unless the data has each key that an option names. What is no data set is left to `readDataSet`. */
export function checkKeys(option: string, keys: readonly string[], data: unknown): void {
  const known = fieldsOf(data).map(([key]) => key);
  const unknownKey = keys.find((key) => !known.includes(key));
  if (unknownKey === undefined || (known.length === 0 && !isTensor(data))) return;
  const listed = known.length > 0 ? known.join(', ') : 'a single tensor has none; pass a record, as {xs}';
  throw typeError(`expected ${option} to name keys of the data (${listed}), got ${describe(unknownKey)}`);
}

export function readDataSet(data: unknown): DataViews {
  if (isTensor(data)) {
    const view = readRows(data);
    return { rowCount: view.shape[0], view };
  }
  const fields = fieldsOf(data);
  if (fields.length === 0) throw typeError(`expected a tensor or a record of tensors, got ${describe(data)}`);

  const views = mapFields(Object.fromEntries(fields), readRows);
  const [[firstKey, first], ...others] = Object.entries(views);
  const rowCount = first.shape[0];
  for (const [key, { shape }] of others) {
    if (shape[0] === rowCount) continue;
    const expected = `${rowCount} rows on axis 0, as ${keyPlace(firstKey)} has`;
    throw shapeError(`${keyPlace(key)}: expected ${expected}, got shape ${shapeText(shape)}`);
  }
  return { rowCount, views };
}

function readRows(tensor: unknown): View & Named {
  const view = readTensor(tensor);
  if (view.shape.length === 0) throw shapeError('expected a tensor with rows on axis 0, got a single number');
  // Of rank 1, the axis that has the names is the one that is cut.
  return view.shape.length === 1 ? view : { ...view, featureNames: featureNamesOf(tensor) };
}

/** Some rows of each tensor, row-major from offset 0. They are copied only if picked, strided or converted. */
export function takeBatch(
  { view, views }: DataViews,
  rows: RowChoice,
  dtypeOf: (key?: string) => BatchDtype | undefined,
): Rows | Record<string, Rows> {
  return view ? rowsOf(view, rows, dtypeOf()) : mapFields(views!, (field, key) => rowsOf(field, rows, dtypeOf(key)));
}

function rowsOf(view: View & Named, rows: RowChoice, dtype: BatchDtype | undefined): Rows {
  const { stride } = view;
  const shape = [rows.length, ...view.shape.slice(1)];
  const isRange = 'start' in rows;
  const taken = isRange
    ? { data: view.data, shape, stride, offset: view.offset + rows.start * stride[0] }
    : takeRows(view, rows);
  // A shuffled batch is the user's to change, even where it has one row.
  const mustCopy = !isRowMajor(taken) || (!isRange && taken.data === view.data);
  const { data, offset } = mustCopy ? copyView(taken) : taken;
  const values = data.subarray(offset, offset + sizeOf(shape));
  return withFeatureNames(createNdarray(dtype ? convert(values, dtype) : values, shape), view.featureNames);
}

function convert(values: NumberArray, dtype: BatchDtype): NumberArray {
  const Kind = { float32: Float32Array, float64: Float64Array, int32: Int32Array }[dtype];
  if (values[Symbol.toStringTag] === Kind.name) return values;
  // An Int32Array would silently turn a missing label into class 0.
  const misfit = dtype === 'int32' ? values.find((value) => (value | 0) !== value) : undefined;
  if (misfit !== undefined) {
    throw rangeError(`expected whole numbers of 32 bits for dtype 'int32', got ${misfit}; use 'float32' to keep it`);
  }
  return new Kind(values);
}

// What the kinds of snapshot do with their values, which may be structured clones.
import { typeError } from '../checks/index.js';
import { gather, readTensor, readValue, sameList, sizeOf, toFloat64, type Figure } from '../tensor/index.js';

export const shapeOfValues = (field: Figure): readonly number[] =>
  typeof field === 'number' ? [] : readTensor(field).shape;

/** The `shapeOf` of a kind whose snapshots have a count for each feature. */
export const shapeOfCounts = ({ counts }: { counts: Figure }): readonly number[] => shapeOfValues(counts);

/** A flat copy of one field's values. */
export const flatValues = (field: Figure): Float64Array => toFloat64(readTensor(field));

/** Throws unless `isWhole`, which a snapshot is not after an edit or a trip through `JSON.stringify`. */
export function checkWhole(isWhole: boolean): void {
  if (isWhole) return;
  throw typeError('expected a whole snapshot, got an edited one; store it with serializeStats(), or use momentsFrom()');
}

/** A table with a row for each field, which must have this shape, and then `rest`. */
export function joinValues(fields: readonly Figure[], shape: readonly number[], rest: ArrayLike<number>): Float64Array {
  const features = sizeOf(shape);
  const table = new Float64Array(fields.length * features + rest.length);
  fields.forEach((field, row) => {
    const values = readValue(field);
    const isNumber = typeof values === 'number';
    checkWhole(sameList(isNumber ? [] : values.shape, shape));
    if (isNumber) table[row] = values;
    else gather(values, 0, features, table.subarray(row * features));
  });
  table.set(rest, fields.length * features);
  return table;
}

/** The `count` of a snapshot whose features have these total weights. */
export function largestCount(counts: Float64Array): number {
  let largest = 0;
  for (let feature = 0; feature < counts.length; feature++) largest = Math.max(largest, counts[feature]);
  return largest;
}

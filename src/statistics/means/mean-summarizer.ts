import { tensorReader, type Reading, type Summarizer, type Summary } from '../../core/engine/index.js';
import { meanOfExtremes, storeSum, sumFeatures } from '../../core/kernels/index.js';
import {
  byRow,
  fitsFloat32,
  forEachTile,
  gather,
  isPlain,
  rowsOf,
  type TensorBatch,
  type View,
} from '../../core/tensor/index.js';

/** How `table` is laid out, from the lightest to the one that holds anything. */
export const enum Form {
  /**
   * One row of plain sums, with one `weight`. Only for values that fit float32, whose sums float64 holds with 29 bits
   * to spare: they never overflow, and those of a constant are exact.
   */
  Sums,
  /** As `Means`, but all features have the one `weight`, and the first row is not kept up. */
  Shared,
  /** Three rows: weights, means, and the low words of the means. */
  Means,
}

/** At most a third the size of the moments, which matters in a window of whole tensors. */
export interface MeanSummary extends Summary {
  readonly features: number;
  form: Form;
  weight: number;
  /** The most additions that lie behind one of the `Sums`, each of which may have rounded. */
  additions: number;
  table: Float64Array;
}

/** As many as the kernels of the moments let a plain sum take, and a little more. */
export const MOST_ADDITIONS = 256;
const MOST_SUMMED_WEIGHT = 2 ** 29;
/** From this many rows on, the kernels make up for their setting up. */
const FEWEST_ROWS_FOR_KERNELS = 8;
/** Below this, products of weights and values may have lost digits to underflow. */
const SMALLEST_SUM = 2 ** -960;

function empty(features: number, spare?: MeanSummary): MeanSummary {
  // Sums of weight 0 are never read, so used memory will do.
  const table = features === 1 ? new Float64Array(3) : spare?.features === features ? spare.table : new Float64Array(0);
  return { skipped: 0, features, form: features === 1 ? Form.Means : Form.Sums, weight: 0, additions: 0, table };
}

function reserve(summary: MeanSummary, length: number): Float64Array {
  if (summary.table.length < length) summary.table = new Float64Array(length);
  return summary.table;
}

function copy(summary: MeanSummary, spare?: MeanSummary): MeanSummary {
  const used = summary.table.subarray(0, (summary.form === Form.Sums ? 1 : 3) * summary.features);
  if (spare === undefined || spare.table.length < used.length) return { ...summary, table: used.slice() };
  spare.table.set(used);
  return { ...summary, table: spare.table };
}

/** Brings a summary into `Form.Shared`, unless it is past that. */
export function leaveSums(summary: MeanSummary): void {
  if (summary.form !== Form.Sums) return;
  const { features, weight, table: sums } = summary;
  const table = reserve(summary, 3 * features).fill(0, features);
  for (let feature = 0; weight > 0 && feature < features; feature++) table[features + feature] = sums[feature] / weight;
  summary.form = Form.Shared;
}

/** Brings a summary into `Form.Means`, and gives its table. */
export function meanTableOf(summary: MeanSummary): Float64Array {
  leaveSums(summary);
  if (summary.form === Form.Shared) summary.table.fill(summary.weight, 0, summary.features);
  summary.form = Form.Means;
  return summary.table;
}

/** Adds a part to the mean of one feature, stepping from the heavier side as `mergeMomentTables` does. */
export function addPart(
  table: Float64Array,
  features: number,
  feature: number,
  weight: number,
  mean: number,
  low: number,
): void {
  const meanAt = features + feature;
  const lowAt = meanAt + features;
  const before = table[feature];
  const total = (table[feature] = before + weight);
  const delta = mean - table[meanAt] + (low - table[lowAt]);
  if (!Number.isFinite(delta)) {
    table[meanAt] = meanOfExtremes(table[meanAt], before, mean, weight);
    table[lowAt] = 0;
  } else if (before >= weight) {
    storeSum(table, meanAt, lowAt, table[meanAt], delta * (weight / total), table[lowAt]);
  } else {
    storeSum(table, meanAt, lowAt, mean, -delta * (before / total), low);
  }
}

/** Adds a table in `Form.Means`. */
function addParts(summary: MeanSummary, parts: Float64Array): void {
  const { features } = summary;
  const table = meanTableOf(summary);
  for (let feature = 0; feature < features; feature++) {
    if (parts[feature] === 0) continue;
    addPart(table, features, feature, parts[feature], parts[features + feature], parts[2 * features + feature]);
  }
}

const takesSums = ({ form, weight, additions }: MeanSummary, added: number): boolean =>
  form === Form.Sums && additions < MOST_ADDITIONS && weight + added <= MOST_SUMMED_WEIGHT;

/** The values of an input that has one of weight 1 for each feature, in the features' order. */
export const loneSampleOf = ({ batch, samples }: Reading<TensorBatch>): View | undefined =>
  samples === 1 && batch !== undefined && isPlain(batch) ? byRow(batch.values, batch) : undefined;

/** The summary of means that all have this weight, which `write` gives. */
export function sharedMeans(features: number, weight: number, write: (means: Float64Array) => void): MeanSummary {
  const table = new Float64Array(3 * features);
  write(table.subarray(features, 2 * features));
  return { skipped: 0, features, form: Form.Shared, weight, additions: 0, table };
}

function addAsSums(summary: MeanSummary, batch: TensorBatch, rows: number): void {
  const { features } = summary;
  const sums = reserve(summary, features);
  if (summary.weight === 0 && rows === 1) gather(byRow(batch.values, batch), 0, features, sums);
  else {
    if (summary.weight === 0) sums.fill(0, 0, features);
    sumFeatures(batch, (feature, _, sum) => (sums[feature] += sum));
  }
  summary.weight += rows;
  summary.additions += 1;
}

/** Gives false, and adds nothing, if a sum may have overflowed or underflowed. */
function addByKernels(summary: MeanSummary, batch: TensorBatch): boolean {
  const { features } = summary;
  const parts = new Float64Array(3 * features);
  const mayOverflow = batch.weights !== undefined || !fitsFloat32(batch.values.data);
  let isSure = true;
  const skipped = sumFeatures(batch, (feature, weight, sum, constant) => {
    if (mayOverflow && !Number.isFinite(sum)) isSure = false;
    if (!(weight > 0)) return;
    if (batch.weights !== undefined && constant === undefined && Math.abs(sum) < SMALLEST_SUM) isSure = false;
    addPart(parts, features, feature, weight, constant ?? sum / weight, 0);
  });
  if (!isSure) return false;
  addParts(summary, parts);
  summary.skipped += skipped;
  return true;
}

function add(summary: MeanSummary, batch: TensorBatch): void {
  const { features } = summary;
  const rows = rowsOf(batch);
  if (rows === 0) return;
  if (isPlain(batch) && !batch.skipNonFinite && fitsFloat32(batch.values.data) && takesSums(summary, rows)) {
    addAsSums(summary, batch, rows);
  } else if (rows < FEWEST_ROWS_FOR_KERNELS || !addByKernels(summary, batch)) {
    const table = meanTableOf(summary);
    summary.skipped += forEachTile(batch, ({ rows: tileRows, values, weights }) => {
      for (let row = 0, index = 0; row < tileRows; row++) {
        for (let feature = 0; feature < features; feature++, index++) {
          if (weights[index] > 0) addPart(table, features, feature, weights[index], values[index], 0);
        }
      }
    });
  }
}

/** Four at a time, which nearly halves the time. */
function addVector(target: Float64Array, added: Float64Array, length: number): void {
  let index = 0;
  for (; index < length - 3; index += 4) {
    target[index] += added[index];
    target[index + 1] += added[index + 1];
    target[index + 2] += added[index + 2];
    target[index + 3] += added[index + 3];
  }
  for (; index < length; index++) target[index] += added[index];
}

function merge(older: MeanSummary, newer: MeanSummary): void {
  const { features } = older;
  older.skipped += newer.skipped;
  if (newer.form === Form.Sums && newer.weight === 0) return;
  if (newer.form !== Form.Sums || !takesSums(older, newer.weight)) {
    return addParts(older, newer.form === Form.Means ? newer.table : meanTableOf(copy(newer)));
  }
  if (older.weight === 0) reserve(older, features).set(newer.table.subarray(0, features));
  else addVector(older.table, newer.table, features);
  older.weight += newer.weight;
  older.additions = Math.max(older.additions, newer.additions) + 1;
}

export const meanSummarizer = (): Summarizer<MeanSummary> => ({
  reader: tensorReader({ defaultAxis: 'all' }),
  empty,
  copy,
  add,
  merge,
  addNumber: ({ table }, value) => addPart(table, 1, 0, 1, value, 0),

  scale(summary, factors) {
    const table = meanTableOf(summary);
    for (let feature = 0; feature < summary.features; feature++) table[feature] *= factors[feature];
  },

  counts: (summary) => meanTableOf(summary).subarray(0, summary.features),
});

/** The mean of each feature, in `out` or a new array; NaN where there is no sample. */
export function meansOf({ features, form, weight, table }: MeanSummary, out?: Float64Array): Float64Array {
  if (form !== Form.Means && weight === 0) return (out ?? new Float64Array(features)).fill(NaN);
  const row = form === Form.Sums ? table.subarray(0, features) : table.subarray(features, 2 * features);
  out?.set(row);
  // Unlike `slice`, the constructor does not clear the memory first.
  const means = out ?? new Float64Array(row);
  if (form === Form.Sums) for (let feature = 0; feature < features; feature++) means[feature] /= weight;
  if (form === Form.Means)
    for (let feature = 0; feature < features; feature++) if (!(table[feature] > 0)) means[feature] = NaN;
  return means;
}

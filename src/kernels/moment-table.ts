// The moments of F features are one Float64Array of rows, each F long: row R of feature f is at `R * F + f`.
import { meanOfExtremes, productError, storeSum } from './rounding.js';

export const WEIGHT = 0;
export const MEAN = 1;
export const MIN = 2;
export const MAX = 3;
export const WEIGHT_LOW = 4;
export const MEAN_LOW = 5;
/** The weighted sum of squared deviations from the mean. */
export const M2 = 6;
export const M2_LOW = 7;
export const MOMENT_ROWS = 8;

/** A table that has seen nothing. Any rows past `MOMENT_ROWS` are the caller's. */
export function emptyMomentTable(features: number, rows = MOMENT_ROWS): Float64Array {
  const table = new Float64Array(rows * features);
  for (let feature = 0; feature < features; feature++) {
    table[MIN * features + feature] = Infinity;
    table[MAX * features + feature] = -Infinity;
  }
  return table;
}

/**
 * Adds the samples of `part` to `table`, by the pairwise update of Chan, Golub and LeVeque (1983). With `first` and
 * `count`, `part` has only `MOMENT_ROWS` rows, which begin with that range of the table's features.
 */
export function mergeMomentTables(
  table: Float64Array,
  part: Float64Array,
  features: number,
  first = 0,
  count?: number,
): void {
  const pitch = count === undefined ? features : part.length / MOMENT_ROWS;
  for (let index = 0, feature = first; index < (count ?? features); index++, feature++) {
    const minAt = MIN * features + feature;
    const maxAt = MAX * features + feature;
    table[minAt] = Math.min(table[minAt], part[MIN * pitch + index]);
    table[maxAt] = Math.max(table[maxAt], part[MAX * pitch + index]);

    const weightA = table[feature];
    const weightB = part[index];
    const weightLowAt = WEIGHT_LOW * features + feature;
    storeSum(table, feature, weightLowAt, weightA, weightB, table[weightLowAt] + part[WEIGHT_LOW * pitch + index]);
    const weight = table[feature];

    const meanAt = MEAN * features + feature;
    const meanLowAt = MEAN_LOW * features + feature;
    const m2At = M2 * features + feature;
    const m2LowAt = M2_LOW * features + feature;
    const mean = part[MEAN * pitch + index];
    const meanLow = part[MEAN_LOW * pitch + index];
    const delta = mean - table[meanAt] + (meanLow - table[meanLowAt]);
    // Stepping from the heavier side keeps the step, and so its rounding error, within the standard deviation.
    const isHeavier = weightA >= weightB;
    const moment = delta * (isHeavier ? weightB : -weightA);
    if (!Number.isFinite(moment)) {
      table[meanAt] = meanOfExtremes(table[meanAt], weightA, mean, weightB);
      table[m2At] = Number.isFinite(table[meanAt]) ? Infinity : NaN;
      table[meanLowAt] = table[m2LowAt] = 0;
    } else if (weight > 0) {
      const step = moment / weight;
      const added = part[M2 * pitch + index] + Math.abs(step * delta) * (isHeavier ? weightA : weightB);
      storeSum(
        table,
        meanAt,
        meanLowAt,
        isHeavier ? table[meanAt] : mean,
        step,
        isHeavier ? table[meanLowAt] : meanLow,
      );
      storeSum(table, m2At, m2LowAt, table[m2At], added, table[m2LowAt] + part[M2_LOW * pitch + index]);
    }
  }
}

/** `mergeMomentTables` for a table of one feature and one finite value of weight 1. */
export function addMomentValue(table: Float64Array, value: number): void {
  const before = table[WEIGHT];
  const delta = value - table[MEAN] - table[MEAN_LOW];
  if (before < 1 || !Number.isFinite(delta)) {
    mergeMomentTables(table, Float64Array.of(1, value, value, value, 0, 0, 0, 0), 1);
    return;
  }
  storeSum(table, WEIGHT, WEIGHT_LOW, before, 1, table[WEIGHT_LOW]);
  const step = delta / table[WEIGHT];
  storeSum(table, MEAN, MEAN_LOW, table[MEAN], step, table[MEAN_LOW]);
  storeSum(table, M2, M2_LOW, table[M2], step * delta * before, table[M2_LOW]);
  if (value < table[MIN]) table[MIN] = value;
  if (value > table[MAX]) table[MAX] = value;
}

/** Multiplies the weight of every sample so far by its feature's factor. */
export function scaleMomentTable(table: Float64Array, factors: Float64Array): void {
  scaleRow(table, WEIGHT, WEIGHT_LOW, factors);
  scaleRow(table, M2, M2_LOW, factors);
}

function scaleRow(table: Float64Array, highRow: number, lowRow: number, factors: Float64Array): void {
  const features = factors.length;
  for (let feature = 0; feature < features; feature++) {
    const highAt = highRow * features + feature;
    const lowAt = lowRow * features + feature;
    const factor = factors[feature];
    const product = table[highAt] * factor;
    // A decay near 1 would otherwise pile up one rounding error for each input that it remembers.
    const error = productError(table[highAt], factor, product) || 0;
    storeSum(table, highAt, lowAt, product, error, table[lowAt] * factor);
  }
}

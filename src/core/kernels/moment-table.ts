// The moments of each feature, as a table of the rows that `Row` lists.
import { Row } from './memory-map.js';
import { meanOfExtremes, scaleSum, storeSum } from './rounding.js';

export { Row };
export const MOMENT_ROWS = Row.M2Low + 1;
export const HIGHER_ROWS = Row.M4 + 1;

/** A table that has seen nothing. Any rows past `MOMENT_ROWS` are the caller's. */
export function emptyMomentTable(features: number, rows = MOMENT_ROWS): Float64Array {
  const table = new Float64Array(rows * features);
  for (let feature = 0; feature < features; feature++) {
    table[Row.Min * features + feature] = Infinity;
    table[Row.Max * features + feature] = -Infinity;
  }
  return table;
}

/**
 * Adds the samples of `part` to `table`, by the pairwise update of Chan, Golub and LeVeque (1983). The rows of `part`
 * are `pitch` apart, and hold `count` of the table's features from `first` on.
 */
export function mergeMomentTables(
  table: Float64Array,
  part: Float64Array,
  features: number,
  first = 0,
  count = features,
  pitch = features,
): void {
  for (let index = 0, feature = first; index < count; index++, feature++) {
    const minAt = Row.Min * features + feature;
    const maxAt = Row.Max * features + feature;
    table[minAt] = Math.min(table[minAt], part[Row.Min * pitch + index]);
    table[maxAt] = Math.max(table[maxAt], part[Row.Max * pitch + index]);

    const weightA = table[feature];
    const weightB = part[index];
    const weightLowAt = Row.WeightLow * features + feature;
    storeSum(table, feature, weightLowAt, weightA, weightB, table[weightLowAt] + part[Row.WeightLow * pitch + index]);
    const weight = weightA + weightB;

    const meanAt = Row.Mean * features + feature;
    const meanLowAt = Row.MeanLow * features + feature;
    const m2At = Row.M2 * features + feature;
    const m2LowAt = Row.M2Low * features + feature;
    const mean = part[Row.Mean * pitch + index];
    const meanLow = part[Row.MeanLow * pitch + index];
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
      const added = part[Row.M2 * pitch + index] + Math.abs(step * delta) * (isHeavier ? weightA : weightB);
      storeSum(
        table,
        meanAt,
        meanLowAt,
        isHeavier ? table[meanAt] : mean,
        step,
        isHeavier ? table[meanLowAt] : meanLow,
      );
      storeSum(table, m2At, m2LowAt, table[m2At], added, table[m2LowAt] + part[Row.M2Low * pitch + index]);
    }
  }
}

/** The same for `Row.M3` and `Row.M4`, by Pébay (2008). It reads the lower moments, so it runs before they are merged. */
export function mergeHigherPowers(
  table: Float64Array,
  part: Float64Array,
  features: number,
  first = 0,
  count = features,
  pitch = features,
): void {
  for (let index = 0, feature = first; index < count; index++, feature++) {
    const m3A = table[Row.M3 * features + feature];
    const m3B = part[Row.M3 * pitch + index];
    let m3 = m3B;
    let m4 = part[Row.M4 * pitch + index];
    if (table[feature] !== 0 && part[index] !== 0) {
      const weight = table[feature] + part[index];
      const a = table[feature] / weight;
      const b = part[index] / weight;
      const m2A = table[Row.M2 * features + feature];
      const m2B = part[Row.M2 * pitch + index];
      const lowDelta = part[Row.MeanLow * pitch + index] - table[Row.MeanLow * features + feature];
      const delta = part[Row.Mean * pitch + index] - table[Row.Mean * features + feature] + lowDelta;
      const between = delta * delta * weight * a * b;
      m3 = m3 + between * delta * (a - b) + 3 * delta * (a * m2B - b * m2A);
      m4 += between * delta * delta * (a * a - a * b + b * b);
      m4 += 6 * delta * delta * (a * a * m2B + b * b * m2A);
      m4 += 4 * delta * (a * m3B - b * m3A);
    }
    table[Row.M3 * features + feature] += m3;
    table[Row.M4 * features + feature] += m4;
  }
}

/** `mergeMomentTables` for a table of one feature and one finite value of weight 1: 10 times as fast as a batch. */
export function addMomentValue(table: Float64Array, value: number): void {
  const before = table[Row.Weight];
  const delta = value - table[Row.Mean] - table[Row.MeanLow];
  if (before < 1 || !Number.isFinite(delta)) {
    mergeMomentTables(table, Float64Array.of(1, value, value, value, 0, 0, 0, 0), 1);
    return;
  }
  storeSum(table, Row.Weight, Row.WeightLow, before, 1, table[Row.WeightLow]);
  const step = delta / (before + 1);
  storeSum(table, Row.Mean, Row.MeanLow, table[Row.Mean], step, table[Row.MeanLow]);
  storeSum(table, Row.M2, Row.M2Low, table[Row.M2], step * delta * before, table[Row.M2Low]);
  if (value < table[Row.Min]) table[Row.Min] = value;
  if (value > table[Row.Max]) table[Row.Max] = value;
}

/** Multiplies the weight of every sample so far by its feature's factor. At 0 only finite extremes are left. */
export function scaleMomentTable(table: Float64Array, factors: Float64Array): void {
  const features = factors.length;
  for (let feature = 0; feature < features; feature++) {
    scaleSum(table, feature, Row.WeightLow * features + feature, factors[feature]);
    scaleSum(table, Row.M2 * features + feature, Row.M2Low * features + feature, factors[feature]);
    if (factors[feature] > 0) continue;
    table[Row.Mean * features + feature] = table[Row.MeanLow * features + feature] = 0;
    if (!(table[Row.Min * features + feature] > -Infinity)) table[Row.Min * features + feature] = Infinity;
    if (!(table[Row.Max * features + feature] < Infinity)) table[Row.Max * features + feature] = -Infinity;
  }
}

import { forEachTile, type Batch, type Tile } from '../tensor/index.js';
import { emptyMomentTable, M2, MAX, MEAN, MEAN_LOW, mergeMomentTables, MIN, WEIGHT } from './moment-table.js';
import { meanOfExtremes, storeSum } from './rounding.js';

/** Adds a batch to a moment table. Returns how many non-finite values it skipped. */
export function addMoments(table: Float64Array, batch: Batch): number {
  const { features } = batch;
  return forEachTile(batch, (tile) => {
    const part = emptyMomentTable(features);
    for (let feature = 0; feature < features; feature++) summarizeColumn(tile, features, feature, part);
    mergeMomentTables(table, part, features);
  });
}

/** The corrected two-pass algorithm of Chan, Golub and LeVeque (1983). */
function summarizeColumn({ rows, values, weights }: Tile, features: number, feature: number, part: Float64Array): void {
  const end = rows * features;
  let weight = 0;
  let min = Infinity;
  let max = -Infinity;
  let center = 0;
  for (let index = feature; index < end; index += features) {
    if (weights[index] === 0) continue;
    const before = weight;
    weight += weights[index];
    min = Math.min(min, values[index]);
    max = Math.max(max, values[index]);
    const delta = values[index] - center;
    if (Number.isFinite(delta)) center += delta * (weights[index] / weight);
    else center = meanOfExtremes(center, before, values[index], weights[index]);
  }
  if (weight === 0) return;
  part[WEIGHT * features + feature] = weight;
  part[MIN * features + feature] = min;
  part[MAX * features + feature] = max;
  if (!Number.isFinite((max - min) * weight)) {
    part[MEAN * features + feature] = center;
    part[M2 * features + feature] = Number.isFinite(center) ? Infinity : NaN;
    return;
  }

  let deviations = 0;
  let squares = 0;
  for (let index = feature; index < end; index += features) {
    if (weights[index] === 0) continue;
    const deviation = values[index] - center;
    deviations += weights[index] * deviation;
    squares += weights[index] * deviation * deviation;
  }
  const correction = deviations / weight;
  storeSum(part, MEAN * features + feature, MEAN_LOW * features + feature, center, correction, 0);
  part[M2 * features + feature] = squares < Infinity ? Math.max(0, squares - deviations * correction) : Infinity;
}

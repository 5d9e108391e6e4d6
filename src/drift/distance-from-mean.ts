import { Row } from '../core/kernels/index.js';

/** How far `high + low` is from a feature's mean in a moment table. Far from 0, the low words hold the difference. */
export function distanceFromMean(
  table: Float64Array,
  features: number,
  feature: number,
  high: number,
  low = 0,
): number {
  return Math.abs(high - table[Row.Mean * features + feature] + (low - table[Row.MeanLow * features + feature]));
}

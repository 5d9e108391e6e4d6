// What the third and fourth central sums of a moment table give.
import { Row } from '../../core/kernels/index.js';

/** Below this, a sum of powers has lost digits to underflow. */
const SMALLEST_SUM = 2 ** -960;

function standardized(sum: number, m2: number, divisor: number): number {
  return Number.isFinite(sum) && m2 * divisor > SMALLEST_SUM ? sum / m2 / divisor : NaN;
}

/** The population skewness and excess kurtosis of each feature. */
export function standardizedMoments(
  table: Float64Array,
  features: number,
): { skewness: Float64Array; kurtosis: Float64Array } {
  const skewness = new Float64Array(features);
  const kurtosis = new Float64Array(features);
  for (let feature = 0; feature < features; feature++) {
    const m2 = table[Row.M2 * features + feature];
    const variance = m2 / table[feature];
    skewness[feature] = standardized(table[Row.M3 * features + feature], m2, Math.sqrt(variance));
    kurtosis[feature] = standardized(table[Row.M4 * features + feature], m2, variance) - 3;
  }
  return { skewness, kurtosis };
}

// The third and fourth central sums, as two more rows of a moment table.
import { M3, M4, Row } from '../../core/kernels/index.js';

export const HIGHER_ROWS = M4 + 1;

/** Pébay's pairwise update (2008). It reads the lower moments of both sides, so it runs before they are merged. */
export function mergeHigherPowers(table: Float64Array, part: Float64Array, features: number): void {
  for (let feature = 0; feature < features; feature++) {
    const at = (row: number): number => row * features + feature;
    const weight = table[feature] + part[feature];
    if (table[feature] === 0 || part[feature] === 0) {
      table[at(M3)] += part[at(M3)];
      table[at(M4)] += part[at(M4)];
      continue;
    }
    const a = table[feature] / weight;
    const b = part[feature] / weight;
    const delta = part[at(Row.Mean)] - table[at(Row.Mean)] + (part[at(Row.MeanLow)] - table[at(Row.MeanLow)]);
    const between = delta * delta * weight * a * b;
    table[at(M4)] +=
      part[at(M4)] +
      between * delta * delta * (a * a - a * b + b * b) +
      6 * delta * delta * (a * a * part[at(Row.M2)] + b * b * table[at(Row.M2)]) +
      4 * delta * (a * part[at(M3)] - b * table[at(M3)]);
    table[at(M3)] +=
      part[at(M3)] + between * delta * (a - b) + 3 * delta * (a * part[at(Row.M2)] - b * table[at(Row.M2)]);
  }
}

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
    skewness[feature] = standardized(table[M3 * features + feature], m2, Math.sqrt(variance));
    kurtosis[feature] = standardized(table[M4 * features + feature], m2, variance) - 3;
  }
  return { skewness, kurtosis };
}

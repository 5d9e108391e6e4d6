// Mahalanobis distances, by the Cholesky factor of a covariance.

/**
 * A feature that the earlier ones explain but for this share of its variance lies in a flat direction, as the last of a
 * normalized layer does. The share is then taken as its variance, so that rounding, even to float16, is no change.
 */
const FLOOR = 1e-4;

export interface Whitening {
  /** The number of directions that are not flat. */
  readonly rank: number;
  squaredDistance(shift: ArrayLike<number>): number;
}

/** `covarianceOf` has a variance above 0 for each feature. */
export function whiten(features: number, covarianceOf: (first: number, second: number) => number): Whitening {
  const rows: Float64Array[] = [];
  const isFlat: boolean[] = [];
  for (let feature = 0; feature < features; feature++) {
    const row = new Float64Array(feature + 1);
    for (let earlier = 0; earlier < feature; earlier++) {
      if (isFlat[earlier]) continue;
      row[earlier] = (covarianceOf(feature, earlier) - dot(row, rows[earlier], earlier)) / rows[earlier][earlier];
    }
    const variance = covarianceOf(feature, feature);
    const unexplained = variance - dot(row, row, feature);
    isFlat.push(unexplained < FLOOR * variance);
    row[feature] = Math.sqrt(Math.max(unexplained, FLOOR * variance));
    rows.push(row);
  }
  return {
    rank: isFlat.filter((flat) => !flat).length,
    squaredDistance(shift) {
      const whitened = new Float64Array(features);
      rows.forEach((row, at) => (whitened[at] = (shift[at] - dot(row, whitened, at)) / row[at]));
      return dot(whitened, whitened, features);
    },
  };
}

function dot(first: Float64Array, second: Float64Array, length: number): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += first[at] * second[at];
  return sum;
}

// Mahalanobis distances, by the Cholesky factor of a covariance.

/**
 * A feature that the earlier ones explain but for this share of its variance lies in a flat direction, as the last of a
 * normalized layer does. The share is then taken as its variance, so that rounding, even to float16, is no change.
 */
const FLOOR = 1e-4;

export interface Whitening {
  /** The number of directions that are not flat. */
  readonly rank: number;
  /** The chosen features of a vector, in units in which the covariance is the identity. */
  whiten(vector: ArrayLike<number>): Float64Array;
}

export function dot(first: Float64Array, second: Float64Array, length = first.length): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += first[at] * second[at];
  return sum;
}

/** Each of `features` has a variance above 0. */
export function whiteningOf(
  features: readonly number[],
  covarianceOf: (first: number, second: number) => number,
): Whitening {
  const rows: Float64Array[] = [];
  const isFlat: boolean[] = [];
  for (const [place, feature] of features.entries()) {
    const row = new Float64Array(place + 1);
    for (let at = 0; at < place; at++) {
      if (!isFlat[at]) row[at] = (covarianceOf(feature, features[at]) - dot(row, rows[at], at)) / rows[at][at];
    }
    const variance = covarianceOf(feature, feature);
    const unexplained = variance - dot(row, row);
    isFlat.push(unexplained < FLOOR * variance);
    row[place] = Math.sqrt(Math.max(unexplained, FLOOR * variance));
    rows.push(row);
  }
  return {
    rank: isFlat.filter((flat) => !flat).length,
    whiten(vector) {
      const whitened = new Float64Array(features.length);
      rows.forEach((row, at) => (whitened[at] = (vector[features[at]] - dot(row, whitened, at)) / row[at]));
      return whitened;
    },
  };
}

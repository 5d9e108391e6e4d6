/** What quantiles and distributions keep of each feature besides its bins. */
export interface Extremes {
  readonly counts: Float64Array;
  readonly min: Float64Array;
  readonly max: Float64Array;
}

/** Takes in some values of a feature, by their total weight, their least and their most. */
export function widen(seen: Extremes, feature: number, weight: number, least: number, most: number): void {
  const { counts, min, max } = seen;
  counts[feature] += weight;
  min[feature] = Math.min(min[feature], least);
  max[feature] = Math.max(max[feature], most);
}

export function mergeExtremes(older: Extremes, { counts, min, max }: Extremes): void {
  for (let feature = 0; feature < counts.length; feature++)
    widen(older, feature, counts[feature], min[feature], max[feature]);
}

/** Multiplies each feature's weight by its factor. At 0 only finite extremes are left. */
export function scaleExtremes({ counts, min, max }: Extremes, factors: Float64Array): void {
  factors.forEach((factor, feature) => {
    counts[feature] *= factor;
    if (factor === 0 && !(min[feature] > -Infinity)) min[feature] = Infinity;
    if (factor === 0 && !(max[feature] < Infinity)) max[feature] = -Infinity;
  });
}

export const hasFiniteExtremes = ({ min, max }: Extremes, feature: number): boolean =>
  min[feature] > -Infinity && max[feature] < Infinity;

/** A copy of `values`, with `otherwise` for the features that have no samples. */
export function whereSeen(values: Float64Array, counts: Float64Array, otherwise: number): Float64Array {
  const seen = values.slice();
  for (let feature = 0; feature < seen.length; feature++) if (!(counts[feature] > 0)) seen[feature] = otherwise;
  return seen;
}

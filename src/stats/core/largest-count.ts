/** The `count` of a snapshot whose features have these total weights. */
export const largestCount = (counts: Float64Array): number =>
  counts.reduce((largest, count) => Math.max(largest, count), 0);

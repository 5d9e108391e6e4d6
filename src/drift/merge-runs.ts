/**
 * Sorts values that lie in sorted runs, each of which stops before one of `ends`. It writes over both arrays, and gives
 * the one that holds the result.
 */
export function mergeRuns(values: Float64Array, ends: readonly number[], spare: Float64Array): Float64Array {
  if (ends.length <= 1) return values;
  const mergedEnds: number[] = [];
  for (let run = 0; run < ends.length; run += 2) {
    const end = ends[Math.min(run + 1, ends.length - 1)];
    mergePair(values, mergedEnds.at(-1) ?? 0, ends[run], end, spare);
    mergedEnds.push(end);
  }
  return mergeRuns(spare, mergedEnds, values);
}

function mergePair(from: Float64Array, start: number, middle: number, end: number, to: Float64Array): void {
  let left = start;
  let right = middle;
  let at = start;
  while (left < middle && right < end) {
    // Without a branch, as which one is less cannot be predicted.
    const isLeft = +(from[left] <= from[right]);
    to[at++] = from[right + (left - right) * isLeft];
    left += isLeft;
    right += 1 - isLeft;
  }
  while (left < middle) to[at++] = from[left++];
  while (right < end) to[at++] = from[right++];
}

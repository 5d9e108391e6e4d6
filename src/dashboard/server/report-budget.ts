/** How many parts of some kind a report holds in all, and how many each chart gets however many charts there are. */
export interface Budget {
  readonly total: number;
  readonly fewest: number;
}

/** The most parts that one may have. What short ones leave over goes to the long ones. */
export function shareOf(lengths: readonly number[], { total, fewest }: Budget): number {
  let left = total;
  for (const [index, length] of [...lengths].sort((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(fewest, share);
    left -= length;
  }
  return total;
}

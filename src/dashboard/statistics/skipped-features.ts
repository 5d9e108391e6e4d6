import type { DashboardTable } from './dashboard-table.js';

type Counted = Pick<DashboardTable, 'counts' | 'skipped'>;

/**
 * A snapshot counts skipped values only in all, but a feature that had one falls behind the others in weight. A mask
 * does the same, so a feature that falls behind while nothing is skipped is no evidence from then on.
 */
export class SkippedFeatures {
  private readonly masked = new Set<number>();
  /** The latest first. */
  private earlier: Counted[] = [];

  /** The features in which this snapshot has skipped a value, or `undefined` if it has but they cannot be told. */
  add({ counts, skipped = 0 }: Counted): number[] | undefined {
    if (counts === undefined) return [];
    const added = skipped - (this.earlier[0]?.skipped ?? 0);
    const found = added > 0 ? this.blame(counts, added) : [];
    // As a skipped value leaves a window, all the other features fall behind its own.
    if (added === 0 && counts.some((count) => count !== counts[0])) {
      for (const [feature] of this.fallenBehind(counts, [...counts.keys()])) this.masked.add(feature);
    }
    this.earlier = [{ counts, skipped }, ...this.earlier.slice(0, 1)];
    return found;
  }

  /** For a run that goes back to an earlier step. */
  forgetCounts(): void {
    this.earlier = [];
  }

  private blame(counts: Float64Array, added: number): number[] | undefined {
    if (counts.length === 1) return [0];
    const unmasked = [...counts.keys()].filter((feature) => !this.masked.has(feature));
    const behind = this.fallenBehind(counts, unmasked);
    if (behind.length > 0) {
      // One that has lost more than was skipped is masked, or has weights.
      const likely = behind.length > added ? behind.filter(([, loss]) => loss <= added) : behind;
      const lost = likely.reduce((sum, [, loss]) => sum + loss, 0);
      const fits =
        lost === added || (likely.length === behind.length && behind.length <= added && !Number.isInteger(lost));
      const trailing = new Set(behind.map(([feature]) => feature));
      const leaders = unmasked.filter((feature) => !trailing.has(feature));
      const isTold = fits && (leaders.length > 1 || !this.mayHaveSkipped(counts, leaders[0], added));
      return isTold ? likely.map(([feature]) => feature) : undefined;
    }
    // None is behind another, so all of them have lost alike, or none has.
    const loss = unmasked.length > 0 ? this.lossAgainstPace(counts, unmasked[0]) : NaN;
    if (loss * unmasked.length === added || (this.masked.size === 0 && unmasked.length <= added)) return unmasked;
    const areSound = unmasked.length > added || loss === 0;
    return areSound && this.masked.size === 1 ? [...this.masked] : undefined;
  }

  /** Those whose distance from the heaviest among them has grown, and by how much. */
  private fallenBehind(counts: Float64Array, features: readonly number[]): [feature: number, loss: number][] {
    const before = this.earlier[0]?.counts;
    const heaviest = (all: Float64Array): number => features.reduce((most, at) => Math.max(most, all[at]), 0);
    const [most, mostBefore] = [heaviest(counts), before ? heaviest(before) : 0];
    const lossOf = (feature: number): number => most - counts[feature] - (mostBefore - (before?.[feature] ?? 0));
    return features.filter((feature) => lossOf(feature) > 1e-9 * most).map((feature) => [feature, lossOf(feature)]);
  }

  /** A lone feature that leads may be the one that skipped, while a mask took still more from the others. */
  private mayHaveSkipped(counts: Float64Array, feature: number, added: number): boolean {
    return this.earlier.length === 0 || this.lossAgainstPace(counts, feature) === added;
  }

  /** How much less it has gained than from the input before. */
  private lossAgainstPace(counts: Float64Array, feature: number): number {
    if (this.earlier.length === 0) return NaN;
    const [last, beforeLast = 0] = this.earlier.map((earlier) => earlier.counts![feature]);
    return last - beforeLast - (counts[feature] - last);
  }
}

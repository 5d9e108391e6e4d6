import { largestCount } from '../../core/engine/index.js';
import type { Fault } from './panels.js';
import type { DashboardTable } from './dashboard-table.js';

/** Which features are or were bad, and since when. A non-finite value is remembered after it has left the window. */
export class FeatureFaults {
  /** The first non-finite value of each feature that had one. */
  private readonly lasting = new Map<number, Fault>();
  /** What is wrong now. */
  private readonly present = new Map<number, Fault>();
  private previous: DashboardTable | undefined;

  add(step: number, table: DashboardTable): void {
    const { present, lasting } = this;
    for (let feature = 0; feature < table.features; feature++) {
      const kind = table.faultOf?.(feature);
      if (kind === present.get(feature)?.kind) continue;
      if (kind === undefined) present.delete(feature);
      else present.set(feature, { kind, step });
      if (lasting.has(feature)) continue;
      if (kind === 'non-finite') lasting.set(feature, { kind: 'was non-finite', step });
      if (kind === 'non-finite skipped') lasting.set(feature, { kind, step });
    }
    for (const feature of newlySkipped(table, this.previous)) {
      if (!lasting.has(feature)) lasting.set(feature, { kind: 'non-finite skipped', step });
    }
    this.previous = table;
  }

  cutFrom(step: number): void {
    for (const faults of [this.lasting, this.present]) {
      for (const [feature, fault] of faults) if (fault.step >= step) faults.delete(feature);
    }
    this.previous = undefined;
  }

  of(feature: number): Fault | undefined {
    const [first, now] = [this.lasting.get(feature), this.present.get(feature)];
    return first && now?.kind === 'non-finite' ? { kind: now.kind, step: first.step } : (first ?? now);
  }

  /** The features that had a non-finite value, the first to have one first. */
  get nonFinite(): number[] {
    return [...this.lasting.keys()];
  }

  get others(): number[] {
    return [...this.present.keys()].filter((feature) => !this.lasting.has(feature));
  }
}

/**
 * A snapshot counts skipped values only in all, but a feature that had one falls behind the others in weight. A mask
 * does the same, so no feature is named if more have fallen behind than values were skipped.
 */
function newlySkipped({ counts, skipped = 0 }: DashboardTable, previous: DashboardTable | undefined): number[] {
  const added = skipped - (previous?.skipped ?? 0);
  if (counts === undefined || added <= 0) return [];
  const lags = lagsOf(counts);
  const before = previous?.counts && lagsOf(previous.counts);
  const features = Array.from(counts.keys());
  const behind = features.filter((feature) => lags[feature] - (before?.[feature] ?? 0) > 1e-9 * counts[feature]);
  const suspects = behind.length > 0 ? behind : features;
  return suspects.length <= added ? suspects : [];
}

function lagsOf(counts: Float64Array): Float64Array {
  const most = largestCount(counts);
  return counts.map((count) => most - count);
}

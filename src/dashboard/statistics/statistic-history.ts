import type { Span } from '../series/points.js';
import type { DashboardTable, DensitySource, ShareSource } from './dashboard-table.js';
import { FeatureFaults } from './feature-faults.js';
import { RowHistory } from './row-history.js';
import { SpacedHistory } from './spaced-history.js';

/** What is kept of one statistic while its features stay the same. */
export interface Kept {
  latest: DashboardTable;
  /** From its first step to its last. */
  span: Span;
  readonly byFeature: RowHistory;
  readonly pooled: RowHistory;
  readonly faults: FeatureFaults;
  readonly densities: SpacedHistory<DensitySource>;
  readonly shares: SpacedHistory<ShareSource>;
}

/** One key of a stream that holds snapshots, over time. */
export class StatisticHistory {
  /** `undefined` while it holds nothing. */
  kept: Kept | undefined;
  /** Counts the changes. */
  version = 0;
  lastStep = -Infinity;

  /** `budget` is how many numbers it may keep: half for the columns, and half for the distributions. */
  add(step: number, table: DashboardTable, budget: number): void {
    const { features, columns, values, pooled, density, counts } = table;
    if (this.kept === undefined || !hasSameFeatures(this.kept.latest, table)) {
      const [byFeature, all] = [features, 1].map((rows) => new RowHistory(rows, columns.length));
      this.kept = {
        latest: table,
        span: [step, step],
        byFeature,
        pooled: all,
        faults: new FeatureFaults(),
        densities: new SpacedHistory(),
        shares: new SpacedHistory(),
      };
    }
    const { kept } = this;
    kept.latest = table;
    kept.span = [kept.span[0], step];
    kept.faults.add(step, table);
    this.lastStep = step;
    this.version += 1;
    if (table.shares) kept.shares.add(step, table.shares, budget);
    // A window that has drained leaves no row, as NaN would look like a fault.
    if (features === 0 || table.isEmpty || counts?.every((count) => count === 0)) return;
    const share = pooled ? budget / 4 : budget / 2;
    if (columns.some(({ role }) => role !== undefined)) kept.byFeature.add(step, values, share);
    if (pooled) {
      const oneFeature = pooled.values.map((value) => [value]);
      kept.pooled.add(step, oneFeature, share);
    }
    if (density) kept.densities.add(step, density, budget / 2);
  }

  cutFrom(step: number): void {
    if (this.kept === undefined || this.lastStep < step) return;
    const { byFeature, pooled, faults, densities, shares } = this.kept;
    for (const part of [byFeature, pooled, faults, densities, shares]) part.cutFrom(step);
    if (step <= this.kept.span[0]) this.kept = undefined;
    this.lastStep = this.kept ? step : -Infinity;
    this.version += 1;
  }
}

function hasSameFeatures(one: DashboardTable, other: DashboardTable): boolean {
  if (one.features !== other.features || one.columns.length !== other.columns.length) return false;
  if (one.names === other.names) return true;
  return one.names !== undefined && one.names.every((name, feature) => name === other.names?.[feature]);
}

import type { DashboardTable } from './dashboard-table.js';

const MOST_STEPS = 96;
const FEWEST_STEPS = 4;

/** The distribution of a statistic at one step. */
export interface DensityAtStep {
  readonly step: number;
  readonly density: NonNullable<DashboardTable['density']>;
}

/** Evenly spaced distributions of a statistic, and the latest, in bounded memory. */
export class DensityHistory {
  /** How many were added. */
  total = 0;
  private kept: DensityAtStep[] = [];
  private latest: DensityAtStep | undefined;
  private stride = 1;

  get all(): readonly DensityAtStep[] {
    return this.latest === undefined || this.latest === this.kept.at(-1) ? this.kept : [...this.kept, this.latest];
  }

  /** `budget` is how many numbers it may keep. */
  add(latest: DensityAtStep, budget: number): void {
    this.latest = latest;
    if (this.total++ % this.stride === 0) this.kept.push(latest);
    const capacity = Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, budget / latest.density.size));
    while (this.kept.length > capacity) {
      this.kept = this.kept.filter((_, index) => index % 2 === 0);
      this.stride *= 2;
    }
  }

  cutFrom(step: number): void {
    this.kept = this.kept.filter((kept) => kept.step < step);
    this.latest = undefined;
    if (this.kept.length <= 1) this.stride = 1;
    this.total = this.kept.length * this.stride;
  }
}

import { isHeldOut, isLoss, isPart } from './metric-names.js';

const EXPLOSION_FACTOR = 100;

/** Where a run went wrong. */
export interface Divergence {
  readonly metric: string;
  readonly step: number;
}

/** Follows one series, in constant memory, for whether it would have diverged if it were a loss. */
export class LossWatch {
  count = 0;
  lowest = Infinity;
  /** The step at which it passed 100 times the larger of 1 and its lowest value, unless it is back where it began. */
  explodedAt: number | undefined;
  private first: number | undefined;
  private gapAt = NaN;
  private gap = 0;
  private longestGap = 0;

  /**
   * The step since which it has not been finite. Some trainers write NaN where they measure nothing, so that counts only
   * once it has lasted longer than ever before.
   */
  get lostAt(): number | undefined {
    return this.gap > this.longestGap ? this.gapAt : undefined;
  }

  add(step: number, value: number): void {
    this.count++;
    if (!Number.isFinite(value)) {
      if (this.gap++ === 0) this.gapAt = step;
      return;
    }
    if (this.gap > this.longestGap) this.longestGap = this.gap;
    this.gap = 0;
    if (value < this.lowest) this.lowest = value;
    if (value > EXPLOSION_FACTOR * Math.max(1, this.lowest)) this.explodedAt ??= step;
    else if (value <= (this.first ??= value)) this.explodedAt = undefined;
  }
}

/** The earliest step from which one of a run's losses has exploded, or is no longer finite, and has not come back. */
export function divergenceOf(series: readonly (readonly [metric: string, watch: LossWatch])[]): Divergence | null {
  const losses = series.filter(([metric]) => isLoss(metric));
  const measured = losses.filter(([, { lowest }]) => lowest < Infinity);
  const hasTotal = measured.some(([metric]) => !isPart(metric));
  const found = losses.flatMap(([metric, { count, lowest, explodedAt, lostAt }]) => {
    const isUnused = lowest === Infinity && measured.length > 0 && (isHeldOut(metric) || isPart(metric));
    // A part may grow by design, as a KL term does while it is warmed up.
    const step = (hasTotal && isPart(metric) ? undefined : explodedAt) ?? lostAt;
    // PyTorch's `add_hparams` logs a final result at step 0, which does not say when the run went wrong.
    return step === undefined || isUnused ? [] : [{ metric, step, order: step === 0 && count === 1 ? Infinity : step }];
  });
  // The name settles a tie, as writers keep their metrics in different orders.
  const [first] = found.sort((a, b) => a.order - b.order || (a.metric < b.metric ? -1 : 1));
  return first ? { metric: first.metric, step: first.step } : null;
}

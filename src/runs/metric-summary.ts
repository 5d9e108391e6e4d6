/** One metric of one run. `count` and `last` take in non-finite values. The rest leave them out, and are NaN if all are. */
export interface MetricSummary {
  readonly count: number;
  readonly last: number;
  readonly min: number;
  /** The step at which `min` was first reached. */
  readonly minStep: number;
  readonly max: number;
  readonly maxStep: number;
}

const DIVERGENCE_FACTOR = 100;

/** Whether a loss that began at `first` has diverged once it is `value`. */
const hasDiverged = (value: number, first: number): boolean =>
  !Number.isFinite(value) || value > DIVERGENCE_FACTOR * Math.max(1, first);

/** Gathers a `MetricSummary` in constant memory. */
export class MetricSummarizer {
  /** The step at which the metric diverged, if it is taken for a loss. */
  divergedAt: number | undefined;
  private first = NaN;
  private readonly current = { count: 0, last: NaN, min: NaN, minStep: NaN, max: NaN, maxStep: NaN };

  add(step: number, value: number): void {
    const { current } = this;
    if (current.count++ === 0) this.first = value;
    current.last = value;
    if (this.divergedAt === undefined && hasDiverged(value, this.first)) this.divergedAt = step;
    if (!Number.isFinite(value)) return;
    // Negated, so that the first finite value replaces the NaN.
    if (!(value >= current.min)) {
      current.min = value;
      current.minStep = step;
    }
    if (!(value <= current.max)) {
      current.max = value;
      current.maxStep = step;
    }
  }

  summary(): MetricSummary {
    return { ...this.current };
  }
}

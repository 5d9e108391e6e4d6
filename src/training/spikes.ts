import { Row } from '../core/kernels/index.js';
import { momentStatistic, type MomentSummary } from '../statistics/index.js';
import { SummaryWindow } from '../core/engine/index.js';

/** What `detectSpikes` emits. */
export interface Spike {
  /** The index of the input, from 0. */
  readonly index: number;
  readonly value: number;
  /** Its distance from the window's mean, in standard deviations. NaN for NaN, and Infinity for either infinity. */
  readonly score: number;
}

/** Scores each value of one stream against the finite values before it. */
export class SpikeDetector {
  private readonly moments = momentStatistic();
  private readonly recent: SummaryWindow<MomentSummary, unknown>;

  constructor(
    private readonly size: number,
    private readonly threshold: number,
  ) {
    this.recent = new SummaryWindow(this.moments, size);
  }

  add(value: number, index: number): Spike | undefined {
    if (!Number.isFinite(value)) return { index, value, score: Math.abs(value) };
    const { table } = this.recent.total ?? this.moments.empty(1);
    const isFull = table[Row.Weight] >= this.size;
    // A flat window has the spread of its values' rounding, which holds in any unit.
    const std = Math.max(Math.sqrt(table[Row.M2] / table[Row.Weight]), 2 ** -50 * Math.abs(table[Row.Mean]));
    // Far from 0, the low word of the mean holds the difference.
    const score = Math.abs(value - table[Row.Mean] - table[Row.MeanLow]) / std;
    this.recent.addNumber(value, 0);
    return isFull && score > this.threshold ? { index, value, score } : undefined;
  }
}

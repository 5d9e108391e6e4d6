import { combineStats, moments, type Moments } from '../statistics/index.js';
import { Trend } from './trend.js';

/** The figures of a metric. `count` includes non-finite values; those from `mean` on leave them out. */
interface MetricFigures {
  readonly count: number;
  readonly nonFinite: number;
  readonly last: number;
  readonly mean: number;
  readonly std: number;
  readonly min: number;
  readonly max: number;
}

/** One metric in one phase. */
export class Series {
  readonly trend = new Trend();
  last = NaN;
  /** The index of the entry that `last` came in. */
  lastIndex = 0;
  private waiting: number[] = [];
  private total: Moments<number> | undefined;

  add(value: number, index: number): void {
    this.waiting.push(value);
    this.trend.add(value);
    this.last = value;
    this.lastIndex = index;
  }

  moments(): Moments<number> {
    if (this.waiting.length > 0) {
      const batch = moments(new Float64Array(this.waiting), { featureAxis: null, nonFinite: 'skip' });
      this.total = this.total ? combineStats(this.total, batch) : batch;
      this.waiting = [];
    }
    return this.total!;
  }
}

/** The figures of some series taken together. */
export function metricFigures(series: readonly Series[]): MetricFigures {
  const { count, skipped, mean, std, min, max } = series
    .map((one) => one.moments())
    .reduce((a, b) => combineStats(a, b));
  const { last } = series.reduce((a, b) => (b.lastIndex > a.lastIndex ? b : a));
  return { count: count + skipped, nonFinite: skipped, last, mean, std, min, max };
}

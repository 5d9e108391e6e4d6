import { BUCKET_SIZE, COUNT, FINITE_COUNT, MEAN, totalOf } from '../../dashboard/series/buckets.js';
import { History } from '../../dashboard/series/history.js';
import { curveFor, type Curve } from '../../runs/findings/index.js';
import { combineStats, moments, type Moments } from '../../statistics/index.js';

const BATCH_SIZE = 512;
const TREND_BUCKETS = 64;

/** `count` takes in non-finite values; the fields from `mean` on leave them out. */
interface MetricStatistics {
  readonly count: number;
  readonly nonFinite: number;
  readonly last: number;
  readonly mean: number;
  readonly std: number;
  readonly min: number;
  readonly max: number;
}

/** The moments and the course of one metric in one phase, in bounded memory. */
export class MetricProfile {
  readonly curve: Curve | undefined;
  private last = NaN;
  private readonly history = new History(TREND_BUCKETS);
  private waiting: number[] = [];
  private total: Moments<number> | undefined;

  constructor(name: string) {
    this.curve = curveFor(name);
  }

  add(step: number, value: number, index: number): void {
    this.curve?.add(step, value);
    // By index, as steps may repeat.
    this.history.add(index, value);
    this.last = value;
    if (this.waiting.push(value) === BATCH_SIZE) this.moments();
  }

  statistics(): MetricStatistics {
    const { count, skipped, mean, std, min, max } = this.moments();
    return { count: count + skipped, nonFinite: skipped, last: this.last, mean, std, min, max };
  }

  private moments(): Moments<number> {
    if (this.waiting.length > 0) {
      const batch = moments(new Float64Array(this.waiting), { featureAxis: null, nonFinite: 'skip' });
      this.total = this.total ? combineStats(this.total, batch) : batch;
      this.waiting = [];
    }
    return this.total!;
  }

  /** The means of up to `most` stretches of about equal length: NaN for a stretch with a non-finite value. */
  trend(most: number): number[] {
    const { buckets, length } = this.history;
    const stretches = Math.min(most, length);
    const edge = (stretch: number): number => Math.round((stretch * length) / stretches) * BUCKET_SIZE;
    return Array.from({ length: stretches }, (_, stretch) =>
      meanOf(buckets.subarray(edge(stretch), edge(stretch + 1))),
    );
  }
}

function meanOf(buckets: Float64Array): number {
  const count = totalOf(buckets, COUNT);
  if (totalOf(buckets, FINITE_COUNT) < count) return NaN;
  let mean = 0;
  for (let at = 0; at < buckets.length; at += BUCKET_SIZE) mean += buckets[at + MEAN] * (buckets[at + COUNT] / count);
  return mean;
}

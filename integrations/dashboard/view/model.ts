import { BUCKET_SIZE } from '../../../src/charting/index.js';
import type { SeriesUpdate, SnapshotUpdate, Source, Trend } from '../recording/updates.js';

/** A view's copy of a series. Every change brings a new array of buckets, so results can be cached by it. */
export interface Series<Of = Source | Trend> {
  readonly of: Of;
  buckets: Float64Array;
}

export function applySeries(series: Series, { kept, buckets }: SeriesUpdate): void {
  if (kept === 0) return void (series.buckets = buckets);
  const joined = new Float64Array(kept * BUCKET_SIZE + buckets.length);
  joined.set(series.buckets.subarray(0, kept * BUCKET_SIZE));
  joined.set(buckets, kept * BUCKET_SIZE);
  series.buckets = joined;
}

export const titleOf = ({ stream, name, phase }: SnapshotUpdate['of']): string =>
  [stream === name ? undefined : stream, name, phase].filter((part) => part !== undefined).join(' · ');

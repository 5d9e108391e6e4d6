// All that a view knows of the streams comes as updates, whether it is in the same page or across a socket.
import type { SnapshotPicture, Spread } from '../../../src/charting/index.js';

/** A view starts afresh unless it already shows this recording. */
export interface StartUpdate {
  readonly type: 'start';
  readonly recording: string;
  readonly title: string;
}

export interface StreamUpdate {
  readonly type: 'stream';
  readonly name: string;
  readonly state: 'live' | 'finished' | 'failed';
  /** Why it failed, or what had to be left out. */
  readonly message: string;
}

/** Names a metric, or a key that holds snapshots. */
export interface Source {
  readonly stream: string;
  readonly name: string;
  readonly phase?: string;
}

/** One figure of a snapshot over time. `partial` is NaN where non-finite features were left out of the others. */
export interface Trend {
  readonly snapshot: number;
  /** 0 for all features together, otherwise 1 + the feature. */
  readonly row: number;
  readonly figure: keyof Spread | 'partial';
}

export interface SeriesUpdate {
  readonly type: 'series';
  readonly id: number;
  readonly of: Source | Trend;
  /** How many of the earlier buckets stay. */
  readonly kept: number;
  readonly buckets: Float64Array;
}

export interface SnapshotUpdate {
  readonly type: 'snapshot';
  readonly id: number;
  readonly of: Source;
  /** `null` for stats from elsewhere that have no count. */
  readonly count: number | null;
  readonly skipped: number;
  readonly picture: SnapshotPicture;
}

/** Numbers that may not be finite are all in Float64Arrays, so that the rest survives JSON. */
export type Update = StartUpdate | StreamUpdate | SeriesUpdate | SnapshotUpdate;

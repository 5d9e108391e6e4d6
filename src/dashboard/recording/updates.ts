// A view is told of the streams in updates, whether it is in the same page, across a socket or in a report.
import type { ClockKind } from '../series/index.js';
import type { Looks } from '../layers/looks.js';
import type { Picture } from '../statistics/panels.js';
import type { RunState } from '../../runs/logged-run.js';
import type { ParamValue, RunFacts } from '../../runs/logs/run-details.js';
import type { RunValues } from '../../runs/run-summary.js';

/** A view starts afresh unless it already shows this recording. */
export interface StartUpdate {
  readonly type: 'start';
  readonly recording: string;
  readonly title: string;
  /** The recording's time, in ms since 1970, as a page's clock may differ. */
  readonly now: number;
  /** How many of the latest points are kept at full resolution. */
  readonly budget: number;
}

/** A stream's state and parameters. It comes before anything else of that stream. */
export interface StreamUpdate extends Pick<RunFacts, 'goal'> {
  readonly type: 'stream';
  readonly name: string;
  /** A stream that has not ended is `'live'`, and a log has the state that `compare` gives. `'gone'` is shown no more. */
  readonly state: RunState | 'live' | 'gone';
  /** Why it failed, or what had to be left out. */
  readonly message: string;
  /** Where its inputs have no step, and it was given no parameters. `isTimed` once they have come over some time. */
  readonly service?: { readonly clock: number; readonly isTimed: boolean };
  readonly params: readonly (readonly [name: string, value: ParamValue])[];
}

/** How a stream stands, as `compare` would say it. */
export interface SummaryUpdate extends RunValues {
  readonly type: 'summary';
  readonly run: string;
  /** When its last value came, in ms since 1970. */
  readonly lastAt: number | undefined;
}

/** Names a metric, or a key that holds snapshots. */
export interface Source {
  readonly stream: string;
  readonly name: string;
  readonly phase?: string;
  /** Its inputs have no step, so they are counted instead. */
  readonly isIndexed?: boolean;
}

/** The chart that a series has in common with other quantiles or groups, and what it is called there. */
export interface SharedChart {
  readonly chart: string;
  readonly label: string;
}

/** Names a series of a metric. */
export interface MetricSource extends Source {
  /** The metrics that are logged together share a clock. */
  readonly clock: number;
  /** It is 1 while something is wrong and else 0, so smoothing would blur when that was. */
  readonly isAlarm?: boolean;
  readonly shares?: SharedChart;
}

/** Names a series that gives the epoch or the time at each step. */
export interface ClockSource {
  readonly clock: number;
  readonly kind: ClockKind;
}

/** The overview of a series: all of it, thinned. The id of one that has expired may come again for another. */
export interface SeriesUpdate {
  readonly type: 'series';
  readonly id: number;
  readonly of: MetricSource | ClockSource;
  /** How many of the earlier buckets stay. */
  readonly kept: number;
  readonly buckets: Float64Array;
}

/** A series with every point, which takes a seventh of the room of a bucket for each. */
export interface PointsUpdate extends Pick<SeriesUpdate, 'id' | 'of'> {
  readonly type: 'points';
  readonly x: Float64Array;
  readonly y: Float64Array;
}

/** How a statistic stands. */
export interface SnapshotUpdate {
  readonly type: 'snapshot';
  readonly id: number;
  readonly of: Source;
  /** `null` for stats from elsewhere that have no count. */
  readonly count: number | null;
  readonly skipped: number;
  /** As it is before anything is chosen. Absent once a stream has started again without it. */
  readonly picture?: Picture;
}

/** The inside of a stream's model. */
export interface LayersUpdate {
  readonly type: 'layers';
  readonly run: string;
  /** Absent once the stream has started again without them. */
  readonly looks?: Looks;
}

/** Anything that a view is told unasked. */
export type Update =
  StartUpdate | StreamUpdate | SummaryUpdate | SeriesUpdate | PointsUpdate | SnapshotUpdate | LayersUpdate;

import type { SnapshotBase } from '../../core/engine/index.js';
import { PageRing, PointSeries } from '../series/index.js';
import type { DashboardTable } from '../statistics/dashboard-table.js';
import type { Choice, Picture } from '../statistics/panels.js';
import { pictureOf } from '../statistics/picture.js';
import { reportPicture } from '../statistics/report-picture.js';
import { StatisticHistory } from '../statistics/statistic-history.js';
import type { Params } from '../../runs/logs/run-details.js';
import { StreamRecorder, type RecordedSeries, type RecordedStatistic } from './stream-recorder.js';
import type { Source } from './updates.js';
import { toWire } from './wire.js';

/** Later ones are left out, with a message. */
export const MOST_SERIES = 32_768;
/** Later ones are left out, with a message. */
const MOST_STATISTICS = 4096;
/** 32 MB, and about 6 MB for the summaries and the objects of their pages. */
const RAW_POINTS = 2_000_000;
/** The numbers that all statistics keep of their past: 64 MB. */
const STATISTICS_BUDGET = 8_000_000;
const MOST_FOR_ONE_STATISTIC = 4_000_000;
const MOST_BUCKETS = 2048;
/** What the histories of few series share. Many get 128 buckets each, while `BUCKETS_AT_MOST` lasts. */
export const BUCKETS_IN_ALL = 131_072;
const BUCKETS_AT_MOST = 524_288;

const stepNameOf = ({ isIndexed }: Source): string => (isIndexed ? 'index' : 'step');

/** The options of `Recording`. */
interface RecordingOptions {
  readonly title?: string;
  readonly params?: Readonly<Record<string, Params | undefined>>;
  /** Where every point is kept. By default in memory. */
  readonly ring?: PageRing;
}

/** The bounded history of all streams. It keeps no queue: a view asks what has changed since it last looked. */
export class Recording {
  readonly id = Math.random().toString(36).slice(2);
  readonly title: string;
  readonly ring: PageRing;
  readonly streams = new Map<string, StreamRecorder>();
  readonly series: RecordedSeries[] = [];
  readonly statistics: RecordedStatistic[] = [];
  /** The number of clocks so far. */
  clocks = 0;
  /** Called after each change. */
  onChange = (): void => {};
  private readonly params: Map<string, Params | undefined>;
  private capacity = MOST_BUCKETS;
  /** The ids of what has been released, for new ones to take. */
  private readonly freeSeries: number[] = [];
  private readonly freeStatistics: number[] = [];

  constructor({ title = 'rxjs-metrics', params = {}, ring = new PageRing(RAW_POINTS) }: RecordingOptions = {}) {
    this.title = title;
    this.ring = ring;
    this.params = new Map(Object.entries(params));
  }

  /** How many numbers each statistic may keep. */
  get statisticBudget(): number {
    // In halves, so that histories are not resized for each new statistic.
    const shares = 2 ** Math.ceil(Math.log2(this.statistics.length));
    return Math.min(MOST_FOR_ONE_STATISTIC, STATISTICS_BUDGET / shares);
  }

  /** The stream of that name, which is added if it is new. */
  stream(name: string): StreamRecorder {
    if (!this.streams.has(name)) this.streams.set(name, new StreamRecorder(this, name, this.params.get(name)));
    return this.streams.get(name)!;
  }

  /** `undefined` if there is no room. */
  addSeries(of: RecordedSeries['of']): RecordedSeries | undefined {
    const id = this.freeSeries.pop() ?? this.series.length;
    if (id === MOST_SERIES) return undefined;
    const series = (this.series[id] = { of, record: new PointSeries(this.capacity, this.ring) });
    if (this.series.length * this.capacity > (this.capacity > 128 ? BUCKETS_IN_ALL : BUCKETS_AT_MOST)) {
      this.capacity /= 2;
      for (const { record } of this.series) record.history.shrink(this.capacity);
    }
    return series;
  }

  /** `undefined` if there is no room. */
  addStatistic(of: Source): RecordedStatistic | undefined {
    const id = this.freeStatistics.pop() ?? this.statistics.length;
    if (id === MOST_STATISTICS) return undefined;
    return (this.statistics[id] = { of, record: new StatisticHistory(), latest: { count: null, skipped: 0 } });
  }

  /** Empties it, and lets a new one take its place. */
  release(kept: RecordedSeries | RecordedStatistic): void {
    kept.record.cutFrom(-Number.MAX_VALUE);
    if ('latest' in kept) this.freeStatistics.push(this.statistics.indexOf(kept));
    else this.freeSeries.push(this.series.indexOf(kept));
  }

  /** Adds a statistic that has no stream and no step, such as that of a file. False if there is no room. */
  addStored(
    section: string,
    name: string,
    table: DashboardTable,
    of?: Pick<SnapshotBase, 'count' | 'skipped'>,
  ): boolean {
    const statistic = this.addStatistic({ stream: section, name });
    if (statistic === undefined) return false;
    statistic.record.add(NaN, table, 0);
    statistic.latest = { count: Number.isFinite(of?.count) ? of!.count : null, skipped: of?.skipped ?? 0 };
    return true;
  }

  pictureOf({ of, record }: RecordedStatistic, choice: Choice): Picture | undefined {
    return record.kept && pictureOf(record.kept, choice, stepNameOf(of));
  }

  /** For a report, with what a page would otherwise ask for, in about `budget` more bytes. */
  fullPictureOf({ of, record }: RecordedStatistic, budget: number): Picture {
    return reportPicture(record.kept!, stepNameOf(of), budget, (part) => toWire(part).length);
  }
}

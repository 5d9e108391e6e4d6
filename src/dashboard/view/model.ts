import { BUCKET_SIZE, bucketForEach, FIRST, metricForm, type ClockKind } from '../series/index.js';
import type { Looks } from '../layers/looks.js';
import type {
  ClockSource,
  MetricSource,
  SeriesUpdate,
  SnapshotUpdate,
  StartUpdate,
  StreamUpdate,
  SummaryUpdate,
  Update,
} from '../recording/updates.js';

/** A view's copy of an overview. Every change brings a new array of buckets, so results can be cached by it. */
export interface Overview<Of = MetricSource> {
  readonly id: number;
  readonly of: Of;
  buckets: Float64Array;
  /** The model's `version` at its last change. */
  version: number;
}

const chartOf = ({ name, shares }: MetricSource): string => shares?.chart ?? metricForm(name).base;

/** All that a view has been told. */
export class Model {
  start: StartUpdate | undefined;
  /** How far the recording's time is ahead of the page's. */
  clockOffset = 0;
  version = 0;
  readonly streams = new Map<string, StreamUpdate>();
  readonly summaries = new Map<string, SummaryUpdate>();
  /** The series of each chart, by the name that its forms share. */
  readonly metrics = new Map<string, Overview[]>();
  readonly statistics = new Map<number, SnapshotUpdate>();
  readonly statisticVersions = new Map<number, number>();
  readonly layers = new Map<string, Looks>();
  private readonly clocksOfStream = new Map<string, Set<number>>();
  private readonly clocks = new Map<string, Overview<ClockSource>>();
  private readonly series = new Map<number, Overview<SeriesUpdate['of']>>();

  apply(update: Update): void {
    this.version += 1;
    switch (update.type) {
      case 'start':
        return this.begin(update);
      case 'stream':
        return void (update.state === 'gone'
          ? this.streams.delete(update.name)
          : this.streams.set(update.name, update));
      case 'summary':
        return void this.summaries.set(update.run, update);
      case 'snapshot':
        this.statisticVersions.set(update.id, this.version);
        return void this.statistics.set(update.id, update);
      case 'layers':
        return void (update.looks ? this.layers.set(update.run, update.looks) : this.layers.delete(update.run));
      case 'series':
        return this.extend(update);
      case 'points':
        return this.extend({ ...update, type: 'series', kept: 0, buckets: bucketForEach(update.x, update.y) });
    }
  }

  clockOf({ clock }: Pick<MetricSource, 'clock'>, kind: ClockKind): Overview<ClockSource> | undefined {
    const found = this.clocks.get(`${clock} ${kind}`);
    return found?.buckets.length ? found : undefined;
  }

  /** What a stream's time counts from, in ms since 1970: its first value, unless it is a service. */
  startOf(stream: string): number {
    if (this.streams.get(stream)?.service) return 0;
    const clocks = [...(this.clocksOfStream.get(stream) ?? [])];
    return Math.min(...clocks.map((clock) => this.clockOf({ clock }, 'time')?.buckets[FIRST] ?? Infinity));
  }

  private begin(start: StartUpdate): void {
    if (start.recording !== this.start?.recording) {
      const { streams, summaries, metrics, statistics, layers, clocksOfStream, clocks, series } = this;
      for (const map of [streams, summaries, metrics, statistics, layers, clocksOfStream, clocks, series]) map.clear();
    }
    this.start = start;
    this.clockOffset = start.now - Date.now();
  }

  private extend({ id, of, kept, buckets }: SeriesUpdate): void {
    if (kept === 0) this.removeIfReplaced(id, of);
    const series = this.series.get(id) ?? this.addSeries(id, of);
    const joined = new Float64Array(kept * BUCKET_SIZE + buckets.length);
    joined.set(series.buckets.subarray(0, kept * BUCKET_SIZE));
    joined.set(buckets, kept * BUCKET_SIZE);
    series.buckets = joined;
    series.version = this.version;
  }

  private removeIfReplaced(id: number, of: SeriesUpdate['of']): void {
    const old = this.series.get(id);
    if (old === undefined || !('stream' in old.of) || JSON.stringify(old.of) === JSON.stringify(of)) return;
    this.series.delete(id);
    const chart = chartOf(old.of);
    const others = this.metrics.get(chart)!.filter((series) => series !== old);
    if (others.length > 0) this.metrics.set(chart, others);
    else this.metrics.delete(chart);
  }

  private addSeries(id: number, of: SeriesUpdate['of']): Overview<SeriesUpdate['of']> {
    const series = { id, of, buckets: new Float64Array(), version: 0 };
    this.series.set(id, series);
    if ('stream' in of) {
      const base = chartOf(of);
      if (!this.metrics.has(base)) this.metrics.set(base, []);
      this.metrics.get(base)!.push(series as Overview);
      this.clocksOfStream.set(of.stream, (this.clocksOfStream.get(of.stream) ?? new Set<number>()).add(of.clock));
    } else this.clocks.set(`${of.clock} ${of.kind}`, series as Overview<ClockSource>);
    return series;
  }
}

import type { PointSeries } from '../series/index.js';
import { LayerHistory } from '../layers/layer-history.js';
import type { StatisticHistory } from '../statistics/statistic-history.js';
import { describe, maskParams, maskText } from '../../core/checks/index.js';
import type { HistogramLogEntry } from '../../runs/log-entry.js';
import type { ByMetric } from '../../runs/log-summary.js';
import { Logger, Series, type Cuttable } from '../../runs/logger.js';
import type { Params, RunFacts } from '../../runs/logs/run-details.js';
import type { MetricSummarizer } from '../../runs/run-summary.js';
import { ClockRecorder } from './clock-recorder.js';
import { MetricRecorder } from './metric-recorder.js';
import { readInput, type DashboardEntry, type NamedStatistic } from './read-input.js';
import { Service } from './service.js';
import type { SeriesUpdate, SnapshotUpdate, Source, StreamUpdate } from './updates.js';

const LONGEST_MESSAGE = 2000;
const MOST_METRICS = 16_384;

/** A metric of one stream, or a clock. Its id is its place in the recording's list. */
export interface RecordedSeries {
  readonly record: PointSeries;
  readonly of: SeriesUpdate['of'];
}

/** One key of a stream that holds snapshots. Its id is its place in the recording's list. */
export interface RecordedStatistic {
  readonly record: StatisticHistory;
  readonly of: Source;
  latest: Pick<SnapshotUpdate, 'count' | 'skipped'>;
}

/** The part of a recording that its streams write to. Each `add` gives `undefined` if there is no room. */
interface Store {
  readonly statisticBudget: number;
  clocks: number;
  addSeries(of: RecordedSeries['of']): RecordedSeries | undefined;
  addStatistic(of: Source): RecordedStatistic | undefined;
  release(kept: RecordedSeries | RecordedStatistic): void;
  onChange(): void;
}

/** What the files of a run say of it, beside its entries. */
export interface LogDetails extends Pick<RunFacts, 'goal'> {
  readonly params: Params;
  /** Takes the place of the stream's own state, unless that has failed. */
  readonly state: StreamUpdate['state'];
  readonly message?: string;
  /** When the log last changed, in ms since 1970. */
  readonly changedAt?: number;
}

interface Phase {
  readonly metrics: Map<string, Series<MetricRecorder>>;
  readonly statistics: Map<string, { readonly statistic: RecordedStatistic; series: Series }>;
}

function emptied<Record extends Cuttable>(name: string, { record }: Series<Record>): Series<Record> {
  record.cutFrom(-Number.MAX_VALUE);
  return new Series(name, record);
}

/** Writes the inputs and the state of one stream into a recording. */
export class StreamRecorder {
  /** Replaced at each change. */
  update!: StreamUpdate;
  /** Counts the changes to its values and `lastAt`. */
  version = 0;
  readonly layers = new LayerHistory();
  private layerSeries = new Series('layers', this.layers);
  private readonly logger = new Logger();
  private readonly phases = new Map<string | undefined, Phase>();
  private readonly clocks = new Set<ClockRecorder>();
  private readonly params: Params;
  private details: LogDetails | undefined;
  private own: Pick<StreamUpdate, 'state' | 'message'> = { state: 'live', message: '' };
  /** Until an input has a step. */
  private service: Service | undefined;
  private arrivedAt: number | undefined;
  private isRestarting = false;
  private metricCount = 0;
  private leftOut = '';

  constructor(
    private readonly recording: Store,
    private readonly stream: string,
    params: Params = {},
  ) {
    this.params = { ...params };
    this.setState('live');
  }

  get lastAt(): number | undefined {
    return this.details ? this.details.changedAt : this.arrivedAt;
  }

  /** A log is followed for as long as it is watched, so only its tracker can tell. */
  get isRunning(): boolean {
    return this.details ? this.details.state === 'running' : this.own.state === 'live';
  }

  setState(state: StreamUpdate['state'], message = ''): void {
    this.own = { state, message };
    this.announce();
  }

  /** Makes it a log: the time at which its entries are read then says nothing of when they were written. */
  setDetails(details: LogDetails): void {
    this.details = details;
    this.version += 1;
    this.announce();
  }

  /** Forgets its values, and has the views forget it. It keeps its series, for a run of this name that may come. */
  clear(): void {
    for (const { metrics, statistics } of this.phases.values()) {
      for (const [name, series] of metrics) metrics.set(name, emptied(name, series));
      for (const kept of statistics.values()) kept.series = emptied(kept.statistic.of.name, kept.series);
    }
    for (const clock of this.clocks) clock.cutFrom(-Number.MAX_VALUE);
    this.layerSeries = emptied('layers', this.layerSeries);
    this.setDetails({ params: {}, state: 'gone' });
  }

  /** What `compare` would keep of the points that its charts have. */
  summarizers(): ByMetric<MetricSummarizer> {
    const all: ByMetric<MetricSummarizer> = new Map();
    for (const [phase, { metrics }] of this.phases) {
      for (const [name, { record }] of metrics) {
        const { summarizer } = record;
        if (summarizer.summary.count > 0) all.set(name, (all.get(name) ?? new Map()).set(phase, summarizer));
      }
    }
    return all;
  }

  /** An `index` of 0 starts a stream, which replaces whatever an earlier one has from its step on. */
  add(input: unknown, index: number): void {
    const entry = readInput(input, index, this.stream);
    this.isRestarting ||= index === 0 && this.arrivedAt !== undefined;
    if (input === undefined || input === null) return;
    if (this.isRestarting) this.logger.restartAt(entry.step);
    this.isRestarting = false;
    const isFirst = this.arrivedAt === undefined;
    this.arrivedAt = Date.now();
    // Parameters are those of a run, so it is one that only counts its steps.
    if (isFirst && entry.isIndexed && Object.keys(this.params).length === 0)
      this.service = new Service(new ClockRecorder(this.recording));
    if (!entry.isIndexed) this.service = undefined;
    const time = this.service?.beginInput(index, this.arrivedAt) ?? entry.time ?? this.arrivedAt;
    this.record(entry, this.logger, time);
    this.service?.endInput(entry.hasGroups === true);
    if (this.service?.isTimed !== this.update.service?.isTimed) this.announce();
  }

  /** Adds an entry of a log, which one of its run's loggers wrote. */
  addEntry(entry: HistogramLogEntry, logger: Logger): void {
    this.record(readInput(entry, 0, this.stream), logger, entry.time);
  }

  private record(entry: DashboardEntry, logger: Logger, time: number | undefined): void {
    const { step, epoch, metrics } = entry;
    const phase = this.phases.get(entry.phase) ?? { metrics: new Map(), statistics: new Map() };
    let newClock = this.service?.clock;
    for (const name of Object.keys(metrics)) {
      const series: Series<MetricRecorder> | undefined =
        phase.metrics.get(name) ?? this.addMetric(phase, name, entry, (newClock ??= new ClockRecorder(this.recording)));
      const position = series && logger.place(series, step, epoch);
      if (position === undefined) continue;
      series!.record.add(position, metrics[name], epoch, time);
      this.service?.see(series!);
    }
    for (const field of entry.statistics) {
      const kept = this.statisticOf(phase, field, entry);
      const position = kept && logger.place(kept.series, step, epoch);
      if (position === undefined) continue;
      const { statistic, series } = kept!;
      this.service?.see(series);
      statistic.record.add(position, field.table, this.recording.statisticBudget);
      statistic.latest = { count: Number.isFinite(field.count) ? field.count! : null, skipped: field.skipped ?? 0 };
    }
    const lookedAt = entry.layers && logger.place(this.layerSeries, step, epoch);
    this.layers.add(entry, lookedAt);
    this.version += 1;
    this.recording.onChange();
  }

  private addMetric(
    phase: Phase,
    name: string,
    { phase: phaseName, isIndexed, alarms, shares }: DashboardEntry,
    clock: ClockRecorder,
  ): Series<MetricRecorder> | undefined {
    const isAlarm = alarms?.includes(name);
    const of = {
      stream: this.stream,
      name,
      phase: phaseName,
      isIndexed,
      isAlarm,
      shares: shares?.get(name),
      clock: clock.id,
    };
    const kept = this.metricCount < MOST_METRICS ? this.recording.addSeries(of) : undefined;
    if (kept === undefined) return this.leaveOut(name);
    this.metricCount += 1;
    this.clocks.add(clock);
    this.phases.set(phaseName, phase);
    const series = new Series(name, new MetricRecorder(name, kept.record, clock));
    this.service?.hold(series, () => {
      this.release(kept, series);
      phase.metrics.delete(name);
      this.metricCount -= 1;
    });
    return phase.metrics.set(name, series).get(name);
  }

  private statisticOf(
    phase: Phase,
    { name, table }: NamedStatistic,
    entry: DashboardEntry,
  ): ReturnType<Phase['statistics']['get']> {
    const key = `${table.kind} ${name}`;
    if (phase.statistics.has(key)) return phase.statistics.get(key);
    const statistic = this.recording.addStatistic({
      stream: this.stream,
      name,
      phase: entry.phase,
      isIndexed: entry.isIndexed,
    });
    if (statistic === undefined) return this.leaveOut(name);
    this.phases.set(entry.phase, phase);
    const series = new Series(name, statistic.record);
    this.service?.hold(series, () => {
      this.release(statistic, series);
      phase.statistics.delete(key);
    });
    return phase.statistics.set(key, { statistic, series }).get(key);
  }

  private release(kept: RecordedSeries | RecordedStatistic, series: Series): void {
    this.recording.release(kept);
    this.logger.forget(series);
  }

  private leaveOut(name: string): undefined {
    if (this.leftOut !== '') return;
    this.leftOut = `The dashboard is full, so ${describe(name)} and later ones are left out; show fewer at a time.`;
    this.announce();
  }

  private announce(): void {
    const { own, details } = this;
    const message = [own.message, details?.message, this.leftOut].filter(Boolean).join('\n');
    this.update = {
      type: 'stream',
      name: this.stream,
      state: own.state === 'failed' ? 'failed' : (details?.state ?? own.state),
      message: maskText(message).slice(0, LONGEST_MESSAGE),
      goal: details?.goal,
      service: this.service && { clock: this.service.clock.id, isTimed: this.service.isTimed },
      params: Object.entries(maskParams(details?.params ?? this.params)),
    };
    this.recording.onChange();
  }
}

import { Timeline, type PointSeries, type Timed } from '../series/index.js';
import type { StatisticHistory } from '../statistics/statistic-history.js';
import { describe } from '../../core/checks/index.js';
import { createRunLog, type LoggedRun, type Params } from '../../runs/index.js';
import { maskParams, maskText } from '../../runs/secrets.js';
import { ClockRecorder } from './clock-recorder.js';
import { readInput, type DashboardEntry, type NamedStatistic } from './read-input.js';
import type { SeriesUpdate, SnapshotUpdate, Source, StreamUpdate } from './updates.js';

const LONGEST_MESSAGE = 2000;
/** Below the most that a run's summary takes. */
const MOST_METRICS = 16_384;

/** A metric of one stream, or a clock. Its id is its place in the recording's list. */
export interface RecordedSeries extends Timed<PointSeries> {
  readonly of: SeriesUpdate['of'];
}

/** One key of a stream that holds snapshots. Its id is its place in the recording's list. */
export interface RecordedStatistic extends Timed<StatisticHistory> {
  readonly of: Source;
  latest: Pick<SnapshotUpdate, 'count' | 'skipped'>;
}

/** The part of a recording that its streams write to. Each `add` gives `undefined` if there is no room. */
interface Store {
  readonly statisticBudget: number;
  clocks: number;
  addSeries(of: RecordedSeries['of']): RecordedSeries | undefined;
  addStatistic(of: Source): RecordedStatistic | undefined;
  onChange(): void;
}

/** What the files of a run say of it, beside its entries. */
export interface LogDetails {
  readonly params: Params;
  /** Takes the place of the stream's own state, unless that has failed. */
  readonly state?: StreamUpdate['state'];
  readonly message?: string;
  /** When the log last changed, in ms since 1970. */
  readonly changedAt?: number;
}

interface Phase {
  readonly metrics: Map<string, { series: RecordedSeries; clock: ClockRecorder }>;
  readonly statistics: Map<string, RecordedStatistic>;
}

/** Writes the inputs and the state of one stream into a recording. */
export class StreamRecorder {
  /** Replaced at each change. */
  update!: StreamUpdate;
  /** Counts the changes to `log` and `lastAt`. */
  version = 0;
  /** What `compare` would keep of it. */
  log = createRunLog();
  private readonly timeline = new Timeline();
  private readonly phases = new Map<string | undefined, Phase>();
  private readonly params: Params;
  private details: LogDetails | undefined;
  private own: Pick<StreamUpdate, 'state' | 'message'> = { state: 'live', message: '' };
  private arrivedAt: number | undefined;
  private isRestarting = false;
  private metricCount = 0;
  private lateStarts = 0;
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

  /** Puts a summary that was read from the run's files in place of the one that was gathered here. What it lacks goes. */
  setLog(log: LoggedRun['log']): void {
    this.log = log;
    for (const [phase, { metrics }] of this.phases) {
      for (const [name, { series }] of metrics) {
        if (!log.metrics.get(name)?.has(phase)) series.record.cutFrom(-Number.MAX_VALUE);
      }
    }
    this.version += 1;
    this.recording.onChange();
  }

  /** How often a step has gone back, or a new metric has begun in the past: the signs of a restart. */
  get stepsBack(): number {
    return this.timeline.rewinds + this.lateStarts;
  }

  /** An `index` of 0 starts a stream, which replaces whatever an earlier one has from its step on. */
  add(input: unknown, index: number): void {
    const entry = readInput(input, index, this.stream);
    const { timeline } = this;
    this.isRestarting ||= index === 0 && this.arrivedAt !== undefined;
    if (input === undefined || input === null) return;
    if (this.isRestarting) this.restartAt(entry.step);
    this.arrivedAt = Date.now();
    const time = entry.time ?? (this.details ? undefined : this.arrivedAt);
    const phase = this.phases.get(entry.phase) ?? { metrics: new Map(), statistics: new Map() };
    let { rewinds } = timeline;
    let newClock: ClockRecorder | undefined;
    const place = (member: RecordedSeries | RecordedStatistic): number => {
      const position = timeline.place(member, entry.step, entry.epoch);
      if (timeline.rewinds > rewinds) this.forgetIfEmpty();
      rewinds = timeline.rewinds;
      return position;
    };

    for (const name of Object.keys(entry.metrics)) {
      const metric =
        phase.metrics.get(name) ?? this.addMetric(phase, name, entry, (newClock ??= new ClockRecorder(this.recording)));
      if (metric === undefined) {
        delete entry.metrics[name];
        continue;
      }
      const position = place(metric.series);
      metric.series.record.add(position, entry.metrics[name]);
      metric.clock.tick(position, entry.epoch, time);
    }
    for (const field of entry.statistics) {
      const statistic = this.statisticOf(phase, field, entry);
      if (statistic === undefined) continue;
      statistic.record.add(place(statistic), field.table, this.recording.statisticBudget);
      statistic.latest = { count: Number.isFinite(field.count) ? field.count! : null, skipped: field.skipped ?? 0 };
    }
    this.log.add(entry);
    this.version += 1;
    this.recording.onChange();
  }

  private restartAt(step: number): void {
    this.isRestarting = false;
    this.timeline.restartAt(step);
    this.forgetIfEmpty();
  }

  /** A run that starts from the top is a new run, whose best values are its own. */
  private forgetIfEmpty(): void {
    if (this.timeline.isEmpty) this.log = createRunLog();
  }

  private addMetric(
    phase: Phase,
    name: string,
    { step, phase: phaseName, isIndexed, alarms }: DashboardEntry,
    clock: ClockRecorder,
  ): { series: RecordedSeries; clock: ClockRecorder } | undefined {
    const of = {
      stream: this.stream,
      name,
      phase: phaseName,
      isIndexed,
      isAlarm: alarms?.includes(name),
      clock: clock.id,
    };
    const series = this.metricCount < MOST_METRICS ? this.recording.addSeries(of) : undefined;
    if (series === undefined) return this.leaveOut(name);
    this.metricCount += 1;
    if (step < this.log.lastStep) this.lateStarts += 1;
    this.phases.set(phaseName, phase);
    phase.metrics.set(name, { series, clock });
    return { series, clock };
  }

  private statisticOf(
    phase: Phase,
    { name, table }: NamedStatistic,
    entry: DashboardEntry,
  ): RecordedStatistic | undefined {
    const key = `${table.kind} ${name}`;
    const of = { stream: this.stream, name, phase: entry.phase, isIndexed: entry.isIndexed };
    const statistic = phase.statistics.get(key) ?? this.recording.addStatistic(of);
    if (statistic === undefined) return this.leaveOut(name);
    this.phases.set(entry.phase, phase);
    phase.statistics.set(key, statistic);
    return statistic;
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
      params: Object.entries(maskParams(details?.params ?? this.params)),
    };
    this.recording.onChange();
  }
}

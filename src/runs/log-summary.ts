import { formatError } from '../core/checks/index.js';
import type { LogEntry } from './log-entry.js';
import { Series, type Cuttable, type Logger } from './logger.js';

const MOST_SERIES = 20_000;

/** What is kept of one metric in one phase. `index` counts the entries of the whole log. */
export interface Summarizer {
  add(step: number, value: number, index: number): void;
}

/** By name and then by phase, in the order that they came. */
export type ByMetric<Value> = Map<string, Map<string | undefined, Value>>;

/** A summary cannot give values back. So a first reading finds the cuts, and a second leaves out what they will take. */
class Survivors<Kept extends Summarizer> implements Cuttable {
  kept: Kept | undefined;
  /** In rising order of both fields: a cut makes an earlier one from a higher step needless. */
  readonly cuts: { readonly valuesBefore: number; readonly step: number }[] = [];
  private values = 0;
  /** The first cut that is still to come. It is -1 during the first reading. */
  private next = -1;

  constructor(private readonly create: () => Kept) {}

  /** Returns whether the value stays. */
  add(step: number, value: number, index: number): boolean {
    const { cuts } = this;
    while (this.next >= 0 && this.next < cuts.length && cuts[this.next].valuesBefore <= this.values) this.next++;
    this.values++;
    if (this.next >= 0 && this.next < cuts.length && step >= cuts[this.next].step) return false;
    (this.kept ??= this.create()).add(step, value, index);
    return true;
  }

  cutFrom(step: number): void {
    if (this.next >= 0) return;
    while (this.cuts.length > 0 && this.cuts.at(-1)!.step >= step) this.cuts.pop();
    this.cuts.push({ valuesBefore: this.values, step });
  }

  startAgain(): this {
    this.kept = undefined;
    this.values = this.next = 0;
    return this;
  }
}

/** Hands the values of a run to one summarizer for each metric and phase, so memory does not follow the run's length. */
export class LogSummary<Kept extends Summarizer> {
  entries = 0;
  firstStep = NaN;
  lastStep = NaN;
  private readonly series: ByMetric<Series<Survivors<Kept>>> = new Map();
  private seriesCount = 0;

  constructor(private readonly createSummarizer: (name: string) => Kept) {}

  /** The summarizers of the series that have values. */
  get metrics(): ByMetric<Kept> {
    const metrics: ByMetric<Kept> = new Map();
    for (const [name, phases] of this.series) {
      for (const [phase, { record }] of phases) {
        if (record.kept) metrics.set(name, (metrics.get(name) ?? new Map()).set(phase, record.kept));
      }
    }
    return metrics;
  }

  /** Whether a restart took back values, so that it is right only after `startAgain` and a second reading. */
  get hasCuts(): boolean {
    return [...this.series.values()].some((phases) =>
      [...phases.values()].some(({ record }) => record.cuts.length > 0),
    );
  }

  add({ step, epoch, phase, metrics }: LogEntry, logger: Logger): void {
    let keptAt: number | undefined;
    for (const name in metrics) {
      const series = this.series.get(name)?.get(phase) ?? this.addSeries(name, phase);
      const position = logger.place(series, step, epoch);
      if (position !== undefined && series.record.add(position, metrics[name], this.entries)) keptAt = position;
    }
    if (keptAt === undefined) return;
    if (this.entries++ === 0) this.firstStep = keptAt;
    this.lastStep = keptAt;
  }

  startAgain(): void {
    this.entries = 0;
    for (const [name, phases] of this.series) {
      for (const [phase, { record }] of phases) phases.set(phase, new Series(name, record.startAgain()));
    }
  }

  private addSeries(name: string, phase: string | undefined): Series<Survivors<Kept>> {
    if (this.seriesCount++ >= MOST_SERIES) {
      throw formatError(`expected at most ${MOST_SERIES} metrics, got more; choose some with --columns`);
    }
    const series = new Series(name, new Survivors(() => this.createSummarizer(name)));
    this.series.set(name, (this.series.get(name) ?? new Map()).set(phase, series));
    return series;
  }
}

import { formatError } from '../checks/index.js';
import type { LogEntry } from '../training/log-entry.js';
import { Series } from './series.js';

const MOST_SERIES = 20_000;
/** Values are summarized in batches, once this many are waiting in all series together. */
const MOST_WAITING = 2 ** 16;
const LEAST_BATCH = 64;

/** Summarizes a log of any length in memory that depends only on the number of its metrics. */
export class LogSummary {
  /** The series of each metric by phase, in the order that they came. */
  readonly metrics = new Map<string, Map<string | undefined, Series>>();
  entries = 0;
  firstStep = NaN;
  lastStep = NaN;
  private readonly series: Series[] = [];
  private waiting = 0;

  add({ step, phase, metrics }: LogEntry): void {
    if (this.entries++ === 0) this.firstStep = step;
    this.lastStep = step;
    for (const name of Object.keys(metrics)) {
      (this.metrics.get(name)?.get(phase) ?? this.addSeries(name, phase)).add(metrics[name], this.entries);
      this.waiting++;
    }
    if (this.waiting < Math.max(MOST_WAITING, LEAST_BATCH * this.series.length)) return;
    for (const series of this.series) series.moments();
    this.waiting = 0;
  }

  private addSeries(name: string, phase: string | undefined): Series {
    if (this.series.length === MOST_SERIES) {
      throw formatError(`expected at most ${MOST_SERIES} metrics, got more; choose some with --columns`);
    }
    const series = new Series();
    this.series.push(series);
    this.metrics.set(name, (this.metrics.get(name) ?? new Map()).set(phase, series));
    return series;
  }
}

import { formatError } from '../core/checks/index.js';
import type { LogEntry } from './log-entry.js';

const MOST_SERIES = 20_000;

/** What is kept of one metric in one phase. `index` counts the entries of the whole log. */
interface SeriesSummarizer {
  add(step: number, value: number, index: number): void;
}

/** Hands the values of a log to one summarizer for each metric and phase, so memory does not follow the log's length. */
export class LogSummary<Summarizer extends SeriesSummarizer> {
  /** By name and then by phase, in the order that they came. */
  readonly metrics = new Map<string, Map<string | undefined, Summarizer>>();
  entries = 0;
  firstStep = NaN;
  lastStep = NaN;
  private seriesCount = 0;

  constructor(private readonly createSummarizer: () => Summarizer) {}

  add({ step, phase, metrics }: LogEntry): void {
    if (this.entries++ === 0) this.firstStep = step;
    this.lastStep = step;
    for (const name in metrics) {
      (this.metrics.get(name)?.get(phase) ?? this.addSeries(name, phase)).add(step, metrics[name], this.entries);
    }
  }

  private addSeries(name: string, phase: string | undefined): Summarizer {
    if (this.seriesCount++ >= MOST_SERIES) {
      throw formatError(`expected at most ${MOST_SERIES} metrics, got more; choose some with --columns`);
    }
    const summarizer = this.createSummarizer();
    this.metrics.set(name, (this.metrics.get(name) ?? new Map()).set(phase, summarizer));
    return summarizer;
  }
}

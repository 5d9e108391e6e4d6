import { isObject, setField } from '../../../core/checks/index.js';
import { fromJson } from '../../../formats/text/index.js';
import type { HistogramLogEntry, LoggedHistogram } from '../../log-entry.js';
import { EntryBuilder } from '../entry-builder.js';
import { toMilliseconds, type FileReading } from '../log-format.js';

const DEEPEST_NESTING = 8;
/** What the client adds to each row. */
const BOOKKEEPING = ['_timestamp', '_runtime', '_wandb'];

type Row = Record<string, unknown>;

/** Makes entries of the rows and the summary of a run of Weights & Biases. */
export class History {
  private readonly builder: EntryBuilder;
  /** The metric that is the step of others, by their name or by a pattern that ends in `*`. */
  private readonly stepMetrics = new Map<string, string>();
  /** The last number under each name of the rows. */
  private readonly latest = new Map<string, number>();
  private readonly lastSteps = new Map<string, number>();
  private lastStep = 0;

  constructor(private readonly reading: FileReading) {
    const { options, run } = reading;
    this.builder = new EntryBuilder({ ...options, step: options.step ?? '_step' }, run);
  }

  /** As `define_metric(name, step_metric=…)`. A step that the caller has named comes first. */
  define(name: string, stepMetric: string): void {
    if (this.reading.options.step === undefined) this.stepMetrics.set(name, stepMetric);
  }

  addRow(row: Row): void {
    const { builder } = this;
    let histograms: Record<string, LoggedHistogram> | undefined;
    forEachValue(row, (name, value) => {
      if (typeof value === 'number') {
        builder.number(builder.field(name), value);
        this.latest.set(name, value);
      } else if (this.reading.options.histograms && builder.field(name).isWanted) {
        setField((histograms ??= {}), name, value);
      }
    });
    const entry = builder.finish();
    if (!entry || (!histograms && Object.keys(entry.metrics).length === 0)) return;
    const timed = typeof row._timestamp === 'number' ? { ...entry, time: toMilliseconds(row._timestamp) } : entry;
    this.emitBySteps(histograms ? { ...timed, histograms } : timed);
  }

  /** What was put into the summary, and has no curve, stands at the last step. */
  addSummary(summary: Row): void {
    const metrics: Record<string, number> = {};
    forEachValue(summary, (name, value) => {
      if (typeof value === 'number' && !name.startsWith('_') && !this.latest.has(name)) setField(metrics, name, value);
    });
    const entry = this.builder.select({ step: this.lastStep, metrics });
    if (Object.keys(entry.metrics).length > 0) this.reading.emit(entry);
  }

  end(): void {
    if (this.reading.options.step !== undefined) this.builder.checkStep();
  }

  private emitBySteps(entry: HistogramLogEntry): void {
    const { histograms, ...plain } = entry;
    const byStep = new Map<number, Record<string, number>>(histograms ? [[entry.step, {}]] : []);
    for (const [name, value] of Object.entries(entry.metrics)) {
      const step = this.stepOf(name) ?? entry.step;
      if (!byStep.has(step)) byStep.set(step, {});
      setField(byStep.get(step)!, name, value);
    }
    for (const [step, metrics] of byStep) {
      this.lastStep = Math.max(this.lastStep, step);
      this.reading.emit({ ...(step === entry.step ? entry : plain), step, metrics });
    }
  }

  /** A row that lacks its step metric has the last value of it. */
  private stepOf(name: string): number | undefined {
    const { stepMetrics } = this;
    if (stepMetrics.size === 0) return undefined;
    const matches = ([pattern]: [string, string]): boolean =>
      pattern.endsWith('*') && name.startsWith(pattern.slice(0, -1));
    const stepMetric = stepMetrics.get(name) ?? [...stepMetrics].reverse().find(matches)?.[1];
    if (stepMetric === undefined) return undefined;
    // A file is one sitting, so a step metric that falls is no restart, and must not take any value back.
    const step = Math.max(this.latest.get(stepMetric) || 0, this.lastSteps.get(name) ?? -Infinity);
    this.lastSteps.set(name, step);
    return step;
  }
}

function forEachValue(
  row: Row,
  take: (name: string, value: number | LoggedHistogram) => void,
  prefix = '',
  depth = 0,
): void {
  for (const key of Object.keys(row)) {
    const value = fromJson(row[key]);
    if (depth === 0 && BOOKKEEPING.includes(key)) continue;
    if (typeof value === 'number' || typeof value === 'boolean') take(prefix + key, Number(value));
    if (!isObject(value)) continue;
    // An object with a type is a histogram, an image or a table, whose own numbers are no metrics.
    if (value._type === undefined && depth < DEEPEST_NESTING) forEachValue(value, take, `${prefix}${key}/`, depth + 1);
    const histogram = value._type === 'histogram' && histogramOf(value);
    if (histogram) take(prefix + key, histogram);
  }
}

const isNumbers = (list: unknown): list is number[] => Array.isArray(list) && list.every(Number.isFinite);

function histogramOf({ bins: edges, values: counts }: Row): LoggedHistogram | undefined {
  return isNumbers(edges) && isNumbers(counts) && edges.length === counts.length + 1 ? { edges, counts } : undefined;
}

import type { AnySnapshot } from '../statistics/index.js';
import type { Layers } from '../training/layers/types.js';

/** One row of a training log, whether it comes from TF.js, a log file or a loop of your own. */
export interface LogEntry {
  /** The position in the run. It may repeat, and goes back when a run is resumed from a checkpoint. */
  readonly step: number;
  readonly epoch?: number;
  /** Milliseconds since 1970. */
  readonly time?: number;
  /** How many samples the metrics cover: the weight to give them in a mean. */
  readonly size?: number;
  /** Such as `'batch'` or `'epoch'`. Each phase of a metric is a series of its own. */
  readonly phase?: string;
  /** Where one file holds many runs, what tells this entry's from the others, such as `'fold=2'`. */
  readonly run?: string;
  readonly metrics: Record<string, number>;
  /** The inside of the model at this step, from `watchLayers` or `summarizeLayers`. */
  readonly layers?: Layers;
  /** The snapshots that `recordRun` kept of this entry, by name. */
  readonly snapshots?: Readonly<Record<string, AnySnapshot>>;
}

/** A histogram as a trainer logged it. Bin `i` holds `counts[i]` values, from `edges[i]` to `edges[i + 1]`. */
export interface LoggedHistogram {
  readonly edges: readonly number[];
  readonly counts: readonly number[];
}

/** An entry that `readLog` gives with `histograms: true`. One that has only histograms has empty `metrics`. */
export interface HistogramLogEntry extends LogEntry {
  /** By name, if the row or event has any. */
  readonly histograms?: Record<string, LoggedHistogram>;
}

/** An entry as a format gives it to the model of runs. */
export interface SourceEntry extends HistogramLogEntry {
  /** Set where the row names no step, so that `step` only counts the rows. */
  readonly isCounted?: boolean;
}

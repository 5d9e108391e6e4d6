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
  readonly metrics: Record<string, number>;
}

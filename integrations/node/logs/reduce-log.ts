import type { LogOptions } from '../../../src/logs/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import type { Input } from '../files/input.js';
import { logStream } from './log-stream.js';

interface ReduceLogOptions extends LogOptions {
  /** For a chart: make steps that start over in each epoch run on instead. */
  readonly continuousSteps?: boolean;
  /** Told the length of each chunk that has been read. */
  readonly onBytes?: (count: number) => void;
}

/** Adds each entry of a log to a summary that `create` makes, and gives that summary. */
export async function reduceLog<Summary extends { add(entry: LogEntry): void }>(
  source: string | Input,
  options: ReduceLogOptions,
  create: () => Summary,
): Promise<Summary> {
  const summary = create();
  await logStream(source, options).forEach((entry) => summary.add(entry));
  return summary;
}

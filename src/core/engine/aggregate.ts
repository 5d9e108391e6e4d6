import type { Features } from './features.js';
import type { Settings } from './options.js';
import type { Retention } from './retention.js';
import { RunningTotal } from './running-total.js';
import type { Summarizer } from './statistic.js';
import { SummaryWindow } from './summary-window.js';
import type { Phases } from './phases.js';

/** The state of one key or group, or of a whole stream that has neither. */
export interface Aggregate<Kept> {
  readonly features: Features;
  retention: Kept;
  /** Those of the log entries that it was given. */
  phases: Phases | undefined;
}

/** The retention that the options ask for. */
export function retain<State, Data>(statistic: Summarizer<State, Data>, settings: Settings): Retention<State, Data> {
  const { window, decay, emit = 'each', groupBy } = settings;
  if (window !== undefined) return new SummaryWindow(statistic, window);
  const canWait = emit !== 'each' && decay === undefined && groupBy === undefined;
  return new RunningTotal(statistic, decay, canWait ? statistic.createBuffer?.() : undefined);
}

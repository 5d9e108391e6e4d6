import { describe } from '../core/checks/index.js';
import type { LogDetails, StreamRecorder } from '../dashboard/recording/stream-recorder.js';
import { foldName } from '../formats/tables/index.js';
import type { HistogramLogEntry } from '../runs/log-entry.js';
import type { Logger } from '../runs/logger.js';
import type { LoggedRun, RunRecord } from '../runs/logged-run.js';

/** A reader leaves out only the metrics that `--columns` does not name. The layers go by the name of their field. */
function withColumns(entry: HistogramLogEntry, columns: ReadonlySet<string>): HistogramLogEntry {
  if (columns.size === 0 || !(entry.snapshots ?? entry.layers)) return entry;
  const named = Object.entries(entry.snapshots ?? {}).filter(([name]) => columns.has(foldName(name)));
  return { ...entry, snapshots: Object.fromEntries(named), layers: columns.has('layers') ? entry.layers : undefined };
}

/** Keeps a run in a dashboard, for `watch` and `report`. */
export class RecordedRun implements RunRecord {
  private readonly missing: Map<string, string>;
  private readonly columns: ReadonlySet<string>;
  private hasValues = false;
  private described = '';

  /** A followed log may still get any column, so one of `columns` that it lacks is a note and no error. */
  constructor(
    private readonly recorder: StreamRecorder,
    columns: readonly string[] = [],
  ) {
    this.missing = new Map(columns.map((name) => [foldName(name), name]));
    this.columns = new Set(this.missing.keys());
    recorder.setDetails({ params: {}, state: 'unknown' });
  }

  add(whole: HistogramLogEntry, logger: Logger): void {
    const entry = withColumns(whole, this.columns);
    this.recorder.addEntry(entry, logger);
    if (this.hasValues && this.missing.size === 0) return;
    const { metrics, histograms, snapshots, layers } = entry;
    for (const name of Object.keys({ ...metrics, ...histograms, ...snapshots, ...(layers && { layers }) })) {
      this.hasValues = true;
      this.missing.delete(foldName(name));
    }
  }

  drop(): void {
    this.recorder.clear();
  }

  /** What the page says of the run beside its values. */
  detailsOf(run: LoggedRun): LogDetails {
    const { params, goal, state, error } = run;
    const missing = [...this.missing.values()].map(describe).join(', ');
    const lack = missing ? `No values in ${missing} so far; check --columns` : this.hasValues ? undefined : run.reason;
    return {
      params,
      goal,
      state,
      message: error ? `${error.message}; the run counts only up to there` : (run.message ?? lack),
      changedAt: run.times.changed,
    };
  }

  setDetails(details: LogDetails): void {
    const described = JSON.stringify(details);
    if (described !== this.described) this.recorder.setDetails(details);
    this.described = described;
  }
}

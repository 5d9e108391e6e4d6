import { describe } from '../core/checks/index.js';
import type { LogDetails, StreamRecorder } from '../dashboard/recording/stream-recorder.js';
import { foldName } from '../formats/tables/index.js';
import type { HistogramLogEntry } from '../runs/log-entry.js';
import type { Logger } from '../runs/logger.js';
import type { LoggedRun, RunRecord } from '../runs/logged-run.js';

/** Those of a recorded run, with each part of a layer under a name such as `dense/weights`. */
function snapshotsOf(entry: HistogramLogEntry, columns: ReadonlySet<string>): HistogramLogEntry['snapshots'] {
  const { snapshots, layers } = entry;
  if (!snapshots && !layers) return undefined;
  const parts = Object.entries(layers ?? {}).flatMap(([layer, stats]) =>
    Object.entries(stats).map(([part, snapshot]) => [`${layer}/${part}`, snapshot] as const),
  );
  const all = [...Object.entries(snapshots ?? {}), ...parts];
  return Object.fromEntries(all.filter(([name]) => columns.size === 0 || columns.has(foldName(name))));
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

  add(entry: HistogramLogEntry, logger: Logger): void {
    const snapshots = snapshotsOf(entry, this.columns);
    this.recorder.addEntry(snapshots ? { ...entry, snapshots } : entry, logger);
    if (this.hasValues && this.missing.size === 0) return;
    for (const name of Object.keys({ ...entry.metrics, ...entry.histograms, ...snapshots })) {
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

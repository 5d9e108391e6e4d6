import { tap, type Observable, type Subscription } from 'rxjs';
import { describe } from '../../core/checks/index.js';
import { foldName } from '../../formats/tables/find-columns.js';
import type { LogOptions, RunStatus } from '../../runs/logs/index.js';
import type { HistogramLogEntry } from '../../runs/log-entry.js';
import type { LogDetails, StreamRecorder } from '../../dashboard/recording/stream-recorder.js';
import type { WatchedState, WatchedRun } from './log-sources.js';
import { Recounter } from './recount.js';

/** What a tracker's word on a run means for the dashboard. One that says it is running may have crashed since. */
export const stateOf = (status: RunStatus | undefined): LogDetails['state'] =>
  status === 'running' ? undefined : status;

/**
 * Tells a recorder what is known of a run beside its entries, until `until` ends, and gives the entries to record. A
 * followed log may still get any column, so one of `options.columns` that it lacks is a note and no error.
 */
export function recordRun(
  run: WatchedRun,
  recorder: StreamRecorder,
  options: LogOptions,
  until: Subscription,
): Observable<object> {
  const missing = new Map(options.columns?.map((name) => [foldName(name), name]));
  let latest: WatchedState = { params: {}, changedAt: Date.now() };
  let isGone = false;
  function describeRun(): void {
    const { params, changedAt, status, error } = latest;
    const lack =
      missing.size > 0 && `No values in ${[...missing.values()].map(describe).join(', ')} so far; check --columns`;
    const state = isGone ? 'gone' : error ? 'failed' : stateOf(status);
    recorder.setDetails({ params, changedAt, state, message: error?.message ?? (lack || undefined) });
  }
  function noteColumns({ metrics, histograms }: HistogramLogEntry): void {
    if (missing.size === 0) return;
    const found = Object.keys({ ...metrics, ...histograms }).filter((name) => missing.delete(foldName(name)));
    if (found.length > 0) describeRun();
  }

  describeRun();
  until.add(
    run.state$.subscribe({
      next(state) {
        latest = state;
        describeRun();
      },
      complete() {
        isGone = true;
        describeRun();
      },
    }),
  );
  const recounter = run.currentPath && new Recounter(recorder, run.currentPath, options);
  return run.stream$.pipe(
    tap((entry) => {
      noteColumns(entry);
      recounter?.note(entry);
    }),
  );
}

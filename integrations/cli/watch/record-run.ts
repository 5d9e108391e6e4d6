import { tap, type Observable, type Subscription } from 'rxjs';
import { describe } from '../../../src/checks/index.js';
import { foldName } from '../../../src/formats/table/find-columns.js';
import type { RunStatus } from '../../../src/logs/index.js';
import type { HistogramLogEntry } from '../../../src/training/log-entry.js';
import type { LogDetails, StreamRecorder } from '../../node/index.js';
import type { RunState, WatchedRun } from './log-sources.js';

export const stateOf = (status: RunStatus | undefined): LogDetails['state'] =>
  status === 'running' ? undefined : status;

/**
 * Tells a recorder what is known of a run beside its entries, until `until` ends, and gives the entries to record. A
 * followed log may still get any column, so one of `columns` that it lacks is a note and no error.
 */
export function recordRun(
  run: WatchedRun,
  recorder: StreamRecorder,
  columns: readonly string[],
  until: Subscription,
): Observable<object> {
  const missing = new Map(columns.map((name) => [foldName(name), name]));
  let latest: RunState = { params: {}, changedAt: Date.now() };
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
  return run.stream$.pipe(tap(noteColumns));
}

import { Observable, Subject } from 'rxjs';
import { nextTurn } from './event-loop.js';

/** Where a run sends its results. Once it is `closed`, nobody listens and the run should return. */
export interface RunOutput<Result> {
  readonly closed: boolean;
  next(result: Result): void;
}

/**
 * The body of a source with side effects. `run` is called at most once, for all subscribers, a turn after the first
 * one comes. When the last one leaves, its output closes for good. The stream ends when `run` has settled, so a later
 * subscriber learns when the work has really stopped.
 */
export function sharedRun<Result>(run: (output: RunOutput<Result>) => Promise<void>): Observable<Result> {
  const results = new Subject<Result>();
  const output = {
    closed: false,
    next(result: Result): void {
      if (!output.closed) results.next(result);
    },
  };
  let hasStarted = false;

  function start(): void {
    // If all have left already, the run is kept for the next: React's strict mode subscribes, leaves and comes back.
    if (hasStarted || !results.observed) return;
    hasStarted = true;
    run(output).then(
      () => results.complete(),
      (error: unknown) => results.error(error),
    );
  }

  return new Observable<Result>((subscriber) => {
    results.subscribe(subscriber);
    if (!hasStarted) void nextTurn().then(start);
    return () => {
      if (hasStarted && !results.observed) output.closed = true;
    };
  });
}

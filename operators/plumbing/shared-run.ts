import { Observable, Subject, type Subscription } from 'rxjs';
import { nextTurn } from './event-loop.js';

/** The results of one training, which all subscribers share. */
export interface TrainingRun<Result> extends Observable<Result> {
  /**
   * Ends the training: no further step starts, and nothing more is emitted. Every subscriber sees the stream complete
   * once the step in progress is over. Called before the start, it leaves nothing to run.
   */
  stop(): void;
}

/** Where a run sends its results. Once it is `closed`, nobody listens and the run should return. */
export interface RunOutput<Result> {
  readonly closed: boolean;
  /** Set by the run while it only waits for an item, which may never come. `stop()` then does not wait for it. */
  isIdle?: boolean;
  next(result: Result): void;
}

interface RunControl {
  readonly wasStopped: boolean;
  readonly isEmitting: boolean;
  stop(): void;
}

// On the global object, as a run may come from the CommonJS build and an operator from the ESM one.
const WATCHERS = /* @__PURE__ */ Symbol.for('rxjs-metrics.reachedRuns');
const activeWatchers = (): ReachedRuns[] => ((globalThis as { [WATCHERS]?: ReachedRuns[] })[WATCHERS] ??= []);

/** Learns which runs one subscription reaches synchronously: `runs.watch(() => source.subscribe(observer))`. */
export class ReachedRuns {
  /** Set it while emitting, as the runs that a subscriber then subscribes to are not the source's. */
  isPaused = false;
  /** The metrics that the statistics on the way select by name. */
  readonly selected: string[] = [];
  private readonly reached: { run: RunControl; subscription: Subscription }[] = [];

  watch<Result>(subscribe: () => Result): Result {
    activeWatchers().push(this);
    try {
      return subscribe();
    } finally {
      activeWatchers().pop();
    }
  }

  add(run: RunControl, subscription: Subscription): void {
    if (!this.isPaused) this.reached.push({ run, subscription });
  }

  /** Whether one of them was ended early, by `stop()`. */
  get anyStopped(): boolean {
    return this.reached.some(({ run }) => run.wasStopped);
  }

  get isEmpty(): boolean {
    return this.reached.length === 0;
  }

  /** Whether one of them is waiting for its subscribers to deal with a result. */
  get anyEmitting(): boolean {
    return this.reached.some(({ run }) => run.isEmitting);
  }

  /** Those that are still subscribed to, each once. */
  get current(): RunControl[] {
    return [...new Set(this.reached.filter(({ subscription }) => !subscription.closed).map(({ run }) => run))];
  }
}

/** Tells the operators that are subscribing which metric their numbers come from. */
export function noteSelected(name: string): void {
  for (const watcher of activeWatchers()) if (!watcher.isPaused) watcher.selected.push(name);
}

/**
 * The body of a source with side effects. `run` is called at most once, for all subscribers, a turn after the first
 * one comes. At `stop()`, or when the last one leaves, its output closes for good. The stream ends when `run` has
 * settled, so subscribers learn when the work has really stopped.
 */
export function sharedRun<Result>(run: (output: RunOutput<Result>) => Promise<void>): TrainingRun<Result> {
  const results = new Subject<Result>();
  const output = {
    closed: false,
    isIdle: false,
    next(result: Result): void {
      if (output.closed) return;
      control.isEmitting = true;
      results.next(result);
      control.isEmitting = false;
    },
  };
  const control = { wasStopped: false, isEmitting: false, stop };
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

  function stop(): void {
    control.wasStopped = true;
    output.closed = true;
    if (!hasStarted || output.isIdle) results.complete();
  }

  const results$ = new Observable<Result>((subscriber) => {
    for (const watcher of activeWatchers()) watcher.add(control, subscriber);
    results.subscribe(subscriber);
    if (!hasStarted) void nextTurn().then(start);
    return () => {
      if (hasStarted && !results.observed) output.closed = true;
    };
  });
  return Object.assign(results$, { stop });
}

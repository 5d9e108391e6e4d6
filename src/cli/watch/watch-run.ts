import {
  BehaviorSubject,
  catchError,
  defer,
  EMPTY,
  finalize,
  ignoreElements,
  merge,
  NEVER,
  skip,
  switchMap,
  take,
  takeUntil,
  tap,
  throwError,
  timer,
  type Observable,
} from 'rxjs';
import { detailsOf, mergeFacts, type LogOptions, type RunFacts } from '../../runs/logs/index.js';
import { factsBeside, FactSheet } from '../../runs/disk/run-facts.js';
import { fileError } from '../../formats/files/file-error.js';
import { InputFile } from '../../formats/files/input-file.js';
import { logStream, type LogStreamOptions } from '../../runs/disk/log-stream.js';
import { LONGEST_REST_MS } from '../../runs/disk/run-finder.js';
import { lookAgain } from '../../runs/disk/path-watcher.js';
import { targetOf } from '../../runs/disk/disk-folder.js';
import { inputName } from '../input.js';
import { warn } from '../messages.js';
import type { WatchedState, WatchedRun } from './log-sources.js';

/** Long enough for a search to find a run that was only renamed. */
const GONE_MS = 2 * LONGEST_REST_MS;

/** Puts together what the log, the files beside it and the follower say of a run. */
class StateKeeper {
  readonly state$: BehaviorSubject<WatchedState>;
  private readonly logged = new FactSheet();
  private beside: RunFacts = {};
  private error: Error | undefined;

  constructor(private changedAt: number) {
    this.state$ = new BehaviorSubject<WatchedState>({ params: {}, changedAt });
  }

  /** The options that tell it of a followed log. */
  readonly options: LogStreamOptions = {
    follow: true,
    continuousSteps: true,
    onFacts: (facts) => this.logged.add(facts),
    onLook: (changedAt, failure) => this.noteLook(changedAt, failure),
  };

  noteLook(changedAt: number | undefined, failure: Error | undefined): void {
    this.changedAt = changedAt ?? this.changedAt;
    // One fault stays one error, however often it is found again.
    if (failure?.message !== this.error?.message) this.error = failure;
    this.publish();
  }

  noteBeside(facts: RunFacts): void {
    this.beside = facts;
    this.publish();
  }

  private publish(): void {
    const { changedAt, error } = this;
    const state = { ...detailsOf(mergeFacts(this.beside, this.logged.facts)), changedAt, ...(error && { error }) };
    const former = this.state$.value;
    if (error !== former.error || JSON.stringify(state) !== JSON.stringify(former)) this.state$.next(state);
  }
}

/** Follows the run at a path, which may change. With `onGone`, it ends once nothing has been at the path for a while. */
export function watchRun(
  name: string,
  path$: BehaviorSubject<string>,
  options: LogOptions,
  onGone?: () => void,
): WatchedRun {
  const keeper = new StateKeeper(targetOf(path$.value)?.mtimeMs ?? Date.now());
  const onWarning = (message: string): void => warn(`warning: ${message}`);
  const beside$ = path$.pipe(
    switchMap((path) => followFactsBeside(path, onWarning)),
    tap((facts) => keeper.noteBeside(facts)),
  );
  const gone$ = onGone ? path$.pipe(switchMap(whenGone), take(1), tap(onGone)) : NEVER;
  const entries$ = defer(() =>
    logStream(path$.value, { ...options, ...keeper.options, onWarning, movedTo$: path$.pipe(skip(1)) }),
  );
  const stream$ = entries$.pipe(
    takeUntil(merge(gone$, beside$.pipe(ignoreElements()))),
    finalize(() => keeper.state$.complete()),
  );
  return { name, stream$, state$: keeper.state$, currentPath: () => path$.value };
}

export function watchStandardInput(options: LogOptions): WatchedRun {
  const name = inputName('-');
  const keeper = new StateKeeper(Date.now());
  const stream$ = defer(() =>
    logStream(InputFile.of(process.stdin), {
      ...options,
      ...keeper.options,
      onWarning: (message) => warn(`warning: ${name}: ${message}`),
      onBytes: () => keeper.noteLook(Date.now(), undefined),
    }),
  ).pipe(
    catchError((error: unknown) => throwError(() => fileError(error, name))),
    finalize(() => keeper.state$.complete()),
  );
  return { name, stream$, state$: keeper.state$ };
}

/** Files that cannot be read leave the facts as they were, with one warning for each fault. */
function followFactsBeside(path: string, onWarning: (message: string) => void): Observable<RunFacts> {
  let lastFault = '';
  return lookAgain((look) => {
    try {
      // A log that is there changes far more often than its parameters, so it is watched only while it is not.
      return (targetOf(path) ?? look(path)) && factsBeside(path, look);
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastFault) onWarning((lastFault = message));
      return undefined;
    }
  });
}

function whenGone(path: string): Observable<unknown> {
  const isThere$ = lookAgain((look) => look(path) !== undefined).pipe(catchError(() => NEVER));
  return isThere$.pipe(switchMap((isThere) => (isThere ? EMPTY : timer(GONE_MS))));
}

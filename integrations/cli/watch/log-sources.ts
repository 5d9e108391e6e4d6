import { stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import {
  catchError,
  concat,
  defer,
  from,
  ignoreElements,
  map,
  merge,
  NEVER,
  of,
  repeat,
  retry,
  startWith,
  switchMap,
  tap,
  throwError,
  timer,
  type Observable,
} from 'rxjs';
import type { TableOptions } from '../../../src/formats/table/index.js';
import type { LogOptions, RunDetails } from '../../../src/logs/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import { fileError, Input, logStream, RunFinder, withinFile } from '../../node/index.js';
import { inputName } from '../input.js';
import { note, warn } from '../report.js';

const SEARCH_MS = 500;
/** A search of a large tree is followed by a rest this many times as long. */
const REST_FACTOR = 10;

/** A stream, and the name that it has in the dashboard. */
export interface NamedStream<Value> {
  readonly name: string;
  readonly stream$: Observable<Value>;
}

/** What is known of a followed run, beside its entries. */
export interface RunState extends RunDetails {
  /** When its log last changed, in ms since 1970. */
  readonly changedAt: number;
  /** Why its log cannot be read. It is read again when it changes. */
  readonly error?: Error;
}

/** A followed run. `state$` gives its state at each change, and completes, as its entries do, when the run is gone. */
export interface WatchedRun extends NamedStream<LogEntry> {
  readonly state$: Observable<RunState>;
}

/** The runs that the arguments of `watch` stand for, each once. */
export function watchRuns(paths: readonly string[], options: LogOptions): Observable<WatchedRun> {
  const state$ = NEVER.pipe(startWith({ params: {}, changedAt: Date.now() }));
  return merge(...paths.map((path) => logSources(path, options, paths.length === 1))).pipe(
    map((source) => ({ ...source, state$ })),
  );
}

/**
 * The logs that an argument of `watch` stands for: a file, standard input, or the runs below a folder, for which it
 * keeps looking. `isAlone` says that no other argument needs telling apart from it.
 */
export function logSources(path: string, options: TableOptions, isAlone: boolean): Observable<NamedStream<LogEntry>> {
  const following = { ...options, follow: true, continuousSteps: true };
  const follow = (name: string, file: string): NamedStream<LogEntry> => ({
    name,
    stream$: logStream(file, { ...following, onWarning: (message) => warn(`warning: ${message}`) }),
  });
  if (path === '-') {
    const name = inputName(path);
    const stream$ = defer(() =>
      logStream(Input.of(process.stdin), {
        ...following,
        onWarning: (message) => warn(`warning: ${name}: ${message}`),
      }),
    );
    return of({
      name,
      stream$: stream$.pipe(catchError((error: unknown) => throwError(() => fileError(error, name)))),
    });
  }
  const nameOf = (run: string): string => (isAlone ? relative(path, run) || basename(resolve(path)) : run);
  return isFolder(path).pipe(
    switchMap((folder) =>
      folder ? runsIn(path, options).pipe(map((run) => follow(nameOf(run), run))) : of(follow(path, path)),
    ),
  );
}

/** Whether `path` is a folder, once it is there. */
function isFolder(path: string): Observable<boolean> {
  return defer(() => withinFile(path, () => stat(path))).pipe(
    retry({
      delay: (error: NodeJS.ErrnoException, tries) => {
        if (error.code !== 'ENOENT') throw error;
        if (tries === 1) note(`${path} is not there yet; waiting for it`);
        return timer(SEARCH_MS);
      },
    }),
    map((status) => status.isDirectory()),
  );
}

function runsIn(folder: string, options: TableOptions): Observable<string> {
  const finder = new RunFinder(folder, options);
  let hasReported = false;
  const search$ = defer(() => {
    const started = performance.now();
    const rest$ = defer(() => {
      if (!hasReported) note(`${folder} has no logs yet; waiting for some`);
      hasReported = true;
      return timer(Math.max(SEARCH_MS, REST_FACTOR * (performance.now() - started)));
    });
    return concat(from(finder.search()).pipe(tap(() => (hasReported = true))), rest$.pipe(ignoreElements()));
  });
  return search$.pipe(repeat());
}

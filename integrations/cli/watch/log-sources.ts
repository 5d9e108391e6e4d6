import { stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import {
  catchError,
  concat,
  defer,
  from,
  ignoreElements,
  map,
  of,
  repeat,
  retry,
  switchMap,
  tap,
  throwError,
  timer,
  type Observable,
} from 'rxjs';
import type { TableOptions } from '../../../src/formats/table/index.js';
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

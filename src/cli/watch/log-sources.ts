import { stat } from 'node:fs/promises';
import {
  concatMap,
  defer,
  EMPTY,
  filter,
  map,
  merge,
  mergeMap,
  of,
  retry,
  switchMap,
  timer,
  type Observable,
} from 'rxjs';
import type { LogOptions, RunDetails } from '../../runs/logs/index.js';
import type { HistogramLogEntry } from '../../runs/log-entry.js';
import { keepSearching } from '../../runs/disk/run-finder.js';
import { placeUnder, type RunPlace } from '../../runs/disk/run-names.js';
import { whenWritten } from '../../runs/disk/run-facts.js';
import { withinFile } from '../../formats/files/file-error.js';
import { note } from '../messages.js';
import { KnownRuns } from './known-runs.js';
import { watchStandardInput } from './watch-run.js';

const RETRY_MS = 500;

/** A stream, and the name that it has in the dashboard. */
export interface NamedStream<Value> {
  readonly name: string;
  readonly stream$: Observable<Value>;
}

/** What is known of a followed run, beside its entries. */
export interface WatchedState extends RunDetails {
  /** When its log last changed, in ms since 1970. */
  readonly changedAt: number;
  /** Why its log cannot be read. It is read again when it changes. */
  readonly error?: Error;
}

/**
 * A followed run. `state$` gives its state at each change, while `stream$` is subscribed to, and completes, as its
 * entries do, when the run is gone. A later run may then have its name. A run that is renamed keeps its name.
 */
export interface WatchedRun extends NamedStream<HistogramLogEntry> {
  readonly state$: Observable<WatchedState>;
  /** Where it is now. Standard input has no path. */
  readonly currentPath?: () => string;
}

/**
 * The runs that the arguments of `watch` stand for, each once: files, standard input, and the runs below folders, for
 * which it keeps looking. `isAlone` says that no other argument needs telling apart from the only path.
 */
export function watchRuns(
  paths: readonly string[],
  options: LogOptions,
  isAlone = paths.length === 1,
): Observable<WatchedRun> {
  return defer(() => {
    const known = new KnownRuns(options);
    const files = paths.filter((path) => path !== '-');
    const runs$ = merge(...files.map((path) => placesAt(path, options, isAlone))).pipe(
      // One at a time, so that they keep their order and few files are open.
      concatMap((place) => known.admit(place, files.includes(place.pathName) && place.path === place.pathName)),
      filter((run) => run !== undefined),
    );
    return merge(paths.includes('-') ? of(watchStandardInput(options)) : EMPTY, runs$);
  });
}

/** A place may come more than once. */
function placesAt(path: string, options: LogOptions, isAlone: boolean): Observable<RunPlace> {
  return isFolder(path).pipe(
    switchMap((folder) => (folder ? placesBelow(path, options, isAlone) : of({ path, pathName: path }))),
  );
}

/** Whether `path` is a folder, once it is there. */
function isFolder(path: string): Observable<boolean> {
  return defer(() => withinFile(path, () => stat(path))).pipe(
    retry({
      delay: (error: NodeJS.ErrnoException, tries) => {
        if (error.code !== 'ENOENT') throw error;
        if (tries === 1) note(`${path} is not there yet; waiting for it`);
        return timer(RETRY_MS);
      },
    }),
    map((status) => status.isDirectory()),
  );
}

function placesBelow(folder: string, options: LogOptions, isAlone: boolean): Observable<RunPlace> {
  return keepSearching(folder, options).pipe(
    mergeMap((found, index) => {
      // A tracker's name for a run is in its log.
      if (found !== 'searched') return whenWritten(found.path).pipe(map(() => placeUnder(folder, found, isAlone)));
      if (index === 0) note(`${folder} has no logs yet; waiting for some`);
      return EMPTY;
    }),
  );
}

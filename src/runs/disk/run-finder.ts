import { lstatSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { Observable } from 'rxjs';
import type { LogOptions } from '../logs/index.js';
import { identityOf, targetOf } from './disk-folder.js';
import { FolderScan, type SearchPath } from './folder-scan.js';
import { PathWatcher } from './path-watcher.js';

/** The rest between two searches: this many times as long as the last one took, within these bounds. */
const REST_FACTOR = 10;
const SHORTEST_REST_MS = 200;
/** A change that has been noticed waits no longer than this for its search. */
export const LONGEST_REST_MS = 2000;

/** A root that is a link stands for what it points at now. */
function placeOfRoot(root: string): SearchPath {
  return { path: lstatSync(resolve(root)).isSymbolicLink() ? realpathSync(root) : root, label: root };
}

/** The runs at or below a folder, in the order of their names. */
export async function* searchRuns(root: string, options: LogOptions): AsyncGenerator<SearchPath, void> {
  const realRoot = realpathSync(root);
  const visited = new Set<string>();
  async function* search(place: SearchPath): AsyncGenerator<SearchPath, void> {
    const status = targetOf(place.path);
    if (!status || visited.has(identityOf(status))) return;
    visited.add(identityOf(status));
    const { runs, folders } = await new FolderScan(place, realRoot, options).scan();
    yield* runs;
    for (const folder of folders) yield* search(folder);
  }
  yield* search(placeOfRoot(root));
}

/**
 * The runs at or below a folder, and then those that come. Only a folder that has changed is searched again, which
 * gives its runs again. `'searched'` follows each search.
 */
export function keepSearching(root: string, options: LogOptions): Observable<SearchPath | 'searched'> {
  return new Observable((subscriber) => {
    /** By real path, so that links make no loop. */
    const scans = new Map<string, { scan: FolderScan; watcher: PathWatcher }>();
    const changed = new Set<string>();
    const rootWatcher = new PathWatcher(schedule);
    let timer: NodeJS.Timeout | undefined;
    let isSearching = true;
    let isDue = false;
    let restsUntil = 0;
    let realRoot = '';

    function schedule(): void {
      isDue = true;
      if (!isSearching) timer ??= setTimeout(start, Math.max(0, restsUntil - performance.now()));
    }

    async function addFolder(place: SearchPath): Promise<void> {
      const real = realPathOf(place.path);
      if (real === undefined || scans.has(real) || subscriber.closed) return;
      const watcher = new PathWatcher(() => {
        changed.add(real);
        schedule();
      });
      scans.set(real, { scan: new FolderScan(place, realRoot, options, watcher.look), watcher });
      await searchFolder(real);
    }

    async function searchFolder(real: string): Promise<void> {
      const { scan, watcher } = scans.get(real)!;
      changed.delete(real);
      if (!targetOf(scan.place.path)?.isDirectory()) {
        watcher.close();
        scans.delete(real);
        return;
      }
      const { runs, folders } = await scan.scan();
      for (const run of runs) subscriber.next(run);
      for (const folder of folders) await addFolder(folder);
    }

    async function search(): Promise<void> {
      if (rootWatcher.look(root)?.isDirectory()) {
        realRoot = realPathOf(root) ?? realRoot;
        await addFolder(placeOfRoot(root));
      }
      for (const real of [...changed]) if (!subscriber.closed) await searchFolder(real);
    }

    function start(): void {
      const started = performance.now();
      timer = undefined;
      isSearching = true;
      isDue = false;
      search().then(
        () => {
          const now = performance.now();
          restsUntil = now + Math.min(Math.max(SHORTEST_REST_MS, REST_FACTOR * (now - started)), LONGEST_REST_MS);
          isSearching = false;
          subscriber.next('searched');
          if (isDue && !subscriber.closed) schedule();
        },
        (error: unknown) => subscriber.error(error),
      );
    }

    start();
    return () => {
      clearTimeout(timer);
      rootWatcher.close();
      for (const { watcher } of scans.values()) watcher.close();
    };
  });
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

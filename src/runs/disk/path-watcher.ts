// Paths are polled, as change events do not cross network file systems, where training logs often are. All watchers
// share one timer and a fixed share of the time, so many paths are each looked at less often and cost no more. chokidar
// has no such budget: polling 1,000 finished runs it takes 39 % of a core, and still 9 % at once a second.
import { watch as watchFolder, type FSWatcher, type Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Observable } from 'rxjs';
import { lookOnce, targetOf, type Look } from './disk-folder.js';

/** The time between two rounds of polling. */
export const POLL_MS = 100;
/** For each of the two queues, in each round. */
const BUDGET_MS = 0.75;
/** A path that was seen to change takes its turns among the active ones for this long. */
const ACTIVE_MS = 600_000;
/** Half of what older systems allow a user, so that other programs still get theirs. */
const MOST_FOLDERS = 4096;

interface WatchedPath {
  readonly path: string;
  readonly listeners: Set<() => void>;
  stamp: string | undefined;
  /** Times are coarse, so a file may change again and look the same. Such a file counts as changed at this time. */
  doubtfulUntil: number;
  activeUntil: number;
  stopEvents: (() => void) | undefined;
}

const watched = new Map<string, WatchedPath>();
/** In the order of their turns. */
const quiet = new Set<WatchedPath>();
const active = new Set<WatchedPath>();
/** Those that the system has told of, which need not wait for their turn. */
const announced = new Set<WatchedPath>();
const listenedFolders = new Map<string, { readonly watcher: FSWatcher; users: number }>();
let timer: NodeJS.Timeout | undefined;

/** Calls `onChange` when a path that it has looked at is written, replaced, made or removed. */
export class PathWatcher {
  private readonly paths = new Set<WatchedPath>();
  private readonly listener = (): void => this.onChange();
  private isClosed = false;

  constructor(private readonly onChange: () => void) {}

  readonly look: Look = (path) => {
    if (this.isClosed) return lookOnce(path);
    const entry = watch(resolve(path));
    this.paths.add(entry);
    // Other watchers are told of a change that this one finds.
    entry.listeners.delete(this.listener);
    let status: Stats | undefined;
    try {
      return (status = lookOnce(path));
    } finally {
      update(entry, status);
      entry.listeners.add(this.listener);
    }
  };

  close(): void {
    this.isClosed = true;
    for (const entry of this.paths) {
      entry.listeners.delete(this.listener);
      if (entry.listeners.size === 0) forget(entry);
    }
    this.paths.clear();
  }
}

/** What `read` gives, unless that is `undefined`: at once, and again whenever a path that it looked at has changed. */
export function lookAgain<Result>(read: (look: Look) => Result | undefined): Observable<Result> {
  return new Observable((subscriber) => {
    let next: NodeJS.Timeout | undefined;
    const watcher = new PathWatcher(() => (next ??= setTimeout(readNow)));
    function readNow(): void {
      next = undefined;
      try {
        const result = read(watcher.look);
        if (result !== undefined) subscriber.next(result);
      } catch (error) {
        subscriber.error(error);
      }
    }
    readNow();
    return () => {
      clearTimeout(next);
      watcher.close();
    };
  });
}

function watch(path: string): WatchedPath {
  const known = watched.get(path);
  if (known) return known;
  const entry: WatchedPath = {
    path,
    listeners: new Set(),
    stamp: undefined,
    doubtfulUntil: Infinity,
    activeUntil: 0,
    stopEvents: undefined,
  };
  watched.set(path, entry);
  quiet.add(entry);
  timer ??= setInterval(pollSome, POLL_MS);
  return entry;
}

function forget(entry: WatchedPath): void {
  entry.stopEvents?.();
  watched.delete(entry.path);
  for (const queue of [quiet, active, announced]) queue.delete(entry);
  if (watched.size > 0) return;
  clearInterval(timer);
  timer = undefined;
}

function pollSome(): void {
  for (const entry of announced) update(entry, targetOf(entry.path));
  announced.clear();
  for (const queue of [active, quiet]) {
    const deadline = performance.now() + BUDGET_MS;
    let turns = queue.size;
    for (const entry of queue) {
      if (turns-- === 0 || performance.now() > deadline) break;
      queue.delete(entry);
      (entry.activeUntil > Date.now() ? active : quiet).add(entry);
      update(entry, targetOf(entry.path));
    }
  }
}

function update(entry: WatchedPath, status: Stats | undefined): void {
  const stamp = status ? `${status.ino} ${status.size} ${status.ctimeMs}` : '';
  const now = Date.now();
  if (stamp === entry.stamp && now < entry.doubtfulUntil) return;
  if (stamp !== entry.stamp && entry.stamp !== undefined) {
    entry.activeUntil = now + ACTIVE_MS;
    if (quiet.delete(entry)) active.add(entry);
  }
  entry.stamp = stamp;
  const settlesAt = status ? status.ctimeMs + timeGrain(status) : 0;
  entry.doubtfulUntil = now < settlesAt ? settlesAt : Infinity;
  entry.stopEvents ??= status && listenToFolder(status.isDirectory() ? entry.path : dirname(entry.path));
  for (const listener of [...entry.listeners]) listener();
}

/** Some file systems keep times in whole seconds, or in two. The others keep them to a tick of the clock. */
const timeGrain = ({ ctimeMs }: Stats): number => (ctimeMs % 1000 === 0 ? 2000 : 20);

/**
 * Asks the system to tell of changes in a folder, and gives the function that ends it. It is only a hint, which polling
 * makes up for. Only Linux is asked: Windows locks a watched folder's parents, and macOS is slow with many.
 */
function listenToFolder(folder: string): (() => void) | undefined {
  if (process.platform !== 'linux' || listenedFolders.size >= MOST_FOLDERS) return undefined;
  function announce(kind: string, name: string | null): void {
    for (const path of [kind === 'rename' && folder, name && join(folder, name)]) {
      if (path && watched.has(path)) announced.add(watched.get(path)!);
    }
  }
  try {
    const listening = listenedFolders.get(folder) ?? {
      watcher: watchFolder(folder, { persistent: false }, announce).on('error', () => {}),
      users: 0,
    };
    listenedFolders.set(folder, listening);
    listening.users++;
    return () => {
      if (--listening.users > 0) return;
      listening.watcher.close();
      listenedFolders.delete(folder);
    };
  } catch {
    return undefined;
  }
}

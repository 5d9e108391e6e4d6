// Paths are polled, as change events do not cross network file systems, where training logs often are. All watchers
// share one timer and a fixed share of the time, so many paths are each looked at less often and cost no more.
import type { Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Observable } from 'rxjs';
import { lookOnce, targetOf, type Look } from './disk-folder.js';
import { listenToFolder } from './folder-events.js';

/** The time between two rounds of polling. */
export const POLL_MS = 100;
/** For each of the two queues, in each round. */
const BUDGET_MS = 0.75;
/** A path that was seen to change takes its turns among the active ones for this long. */
const ACTIVE_MS = 600_000;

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

  /** Forgets the paths so far. */
  clear(): void {
    for (const entry of this.paths) {
      entry.listeners.delete(this.listener);
      if (entry.listeners.size === 0) forget(entry);
    }
    this.paths.clear();
  }

  close(): void {
    this.isClosed = true;
    this.clear();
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
  entry.stopEvents ??= status && listenToFolder(status.isDirectory() ? entry.path : dirname(entry.path), announce);
  for (const listener of [...entry.listeners]) listener();
}

/** Some file systems keep times in whole seconds, or in two. The others keep them to a tick of the clock. */
const timeGrain = ({ ctimeMs }: Stats): number => (ctimeMs % 1000 === 0 ? 2000 : 20);

function announce(path: string): void {
  const entry = watched.get(path);
  if (entry) announced.add(entry);
}

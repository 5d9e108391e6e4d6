// A browser has no event for a worker that is terminated or closes itself, but it frees that worker's Web Locks.
import { randomOrigin } from '../../core/engine/index.js';
import { MARK, type Message } from './protocol.js';

// A lock may be freed before the worker's last messages have come.
const GRACE_MS = 500;

// Missing outside a secure context.
const lockManager = (): LockManager | undefined => globalThis.navigator?.locks;

/** In a web worker, holds a lock until the result is called, and announces it once it is held. */
export function holdLifeLock(announce: (message: Message) => void): () => void {
  if (!('DedicatedWorkerGlobalScope' in globalThis)) return () => {};
  const lock = `${MARK} ${randomOrigin()}`;
  let isReleased = false;
  let release: (() => void) | undefined;
  const hold = (): Promise<void> | undefined => {
    if (isReleased) return undefined;
    announce({ [MARK]: 'alive', lock, site: globalThis.origin });
    return new Promise((resolve) => (release = resolve));
  };
  // Where locks are denied, the statistics still cross.
  lockManager()
    ?.request(lock, hold)
    .catch(() => {});
  return () => {
    isReleased = true;
    release?.();
  };
}

/** Calls `onFreed` once the announced lock is free, unless the result is called first. */
export function watchLifeLock({ lock, site }: Message & { [MARK]: 'alive' }, onFreed: () => void): () => void {
  // Another site has locks of its own, so here this one would be free at once.
  if (site !== globalThis.origin) return () => {};
  const watch = new AbortController();
  const report = (): void => void (watch.signal.aborted || onFreed());
  lockManager()
    ?.request(lock, { signal: watch.signal }, () => void setTimeout(report, GRACE_MS))
    .catch(() => {});
  return () => watch.abort();
}

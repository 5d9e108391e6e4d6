import { describe, rangeError } from '../../core/checks/index.js';
import { compareStamps, NO_GROUPS, snapshotsIn, toPlaceholder, type KeyedSnapshot } from '../../core/engine/index.js';
import { kindOf } from '../../statistics/index.js';
import { gatherStores } from '../../statistics/merging/provenance.js';
import { onlineChanges, RETRY_MS, type Bucket } from './connection.js';
import { ageOf, KeyWriter } from './key-writer.js';

/** Keeps a key up to date with the newest snapshot of one origin: one write at a time, and again after an outage. */
export class Publisher {
  /** Resolves once it has ended and has done what that asks. Rejects on a failure that will not pass. */
  readonly done: Promise<void>;
  private readonly writer: KeyWriter;
  private readonly sources = new Set<string>();
  private origin: string | undefined;
  private newest: KeyedSnapshot[] | undefined;
  // True from the start, so that the bucket is made, or a fault found, before the first snapshot.
  private isBehind = true;
  private isOnline = true;
  private ending: 'until stored' | 'one try' | undefined;
  private wake: (() => void) | undefined;

  constructor(
    private readonly bucket: Bucket,
    key: string,
    private readonly interval: number,
  ) {
    this.writer = new KeyWriter(bucket, key);
    const changes = onlineChanges(bucket.connection).subscribe({
      next: (isOnline) => {
        this.isOnline = isOnline;
        // The server may be back without its store.
        this.isBehind ||= isOnline;
        this.writer.forget();
        this.wake?.();
      },
      complete: () => this.wake?.(),
    });
    this.done = this.run().finally(() => changes.unsubscribe());
  }

  offer(stats: unknown): void {
    const snapshots = snapshotsIn(toPlaceholder(stats));
    if (snapshots.length === 0) return;
    for (const [, snapshot] of snapshots) {
      if (snapshot.kind !== NO_GROUPS) kindOf(snapshot);
      this.checkOrigin(snapshot.origin);
    }
    gatherStores(stats, this.sources);
    if (this.newest && compareStamps(ageOf(snapshots), ageOf(this.newest)) < 0) return;
    this.newest = snapshots;
    if (this.isBehind) return;
    this.isBehind = true;
    this.wake?.();
  }

  /** Stores the last snapshot, waiting out an outage or not. */
  end(how: 'until stored' | 'one try'): Promise<void> {
    this.ending = how;
    this.wake?.();
    return this.done;
  }

  private checkOrigin(origin: string | undefined): void {
    this.origin ??= origin;
    if (origin !== undefined && origin === this.origin) return;
    const got = origin === undefined ? 'one with none' : `${describe(origin)} after ${describe(this.origin)}`;
    throw rangeError(
      `expected snapshots of one origin, as a key holds only the newest, got ${got}; put mergeStats() before publishStats`,
    );
  }

  private async run(): Promise<void> {
    const { connection } = this.bucket;
    let pacedUntil = 0;
    let retryAt = 0;
    while (this.isBehind || !this.ending) {
      if (this.isBehind && connection.isClosed()) {
        const cause = await connection.closed();
        throw new Error(
          `the connection was closed with a snapshot still to store${cause ? ` (${cause.message})` : ''}`,
        );
      }
      if (this.ending === 'one try' && !this.isOnline) return;
      const wait = Math.max(retryAt, this.ending ? 0 : pacedUntil) - performance.now();
      if (!this.isBehind || !this.isOnline) await this.rest();
      else if (wait > 0) await this.rest(wait);
      else {
        const [isLastTry, hasSnapshot] = [this.ending === 'one try', this.newest !== undefined];
        if (!(await this.tryToWrite())) retryAt = performance.now() + RETRY_MS;
        else if (hasSnapshot) pacedUntil = performance.now() + this.interval;
        if (isLastTry) return;
      }
    }
  }

  private async tryToWrite(): Promise<boolean> {
    this.isBehind = false;
    try {
      await this.writer.write(this.newest, this.sources);
      return true;
    } catch (error) {
      if (!this.bucket.isPassing(error) && !this.bucket.connection.isClosed()) throw error;
      this.isBehind = true;
      this.writer.forget();
      return false;
    }
  }

  /** Waits for news, or at most `ms`. */
  private async rest(ms?: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      if (ms !== undefined) timer = setTimeout(resolve, ms);
    });
    clearTimeout(timer);
  }
}

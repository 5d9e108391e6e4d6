import type { KV } from '@nats-io/kv';
import { partListIn, readFrame, splitFrame, type Age } from '../wire/frame.js';
import { readWireStats, writeWireStats } from '../wire/stats.js';
import { compareRuns, newestOf, snapshotsIn, toPlaceholder } from '../../core/engine/index.js';
import type { KeyedSnapshot, Run, SnapshotBase } from '../../core/engine/index.js';
import { identityOf, type Bucket } from './connection.js';
import { partKey } from './names.js';

// Smaller than the usual limit of 1 MiB, so that a part gets through a slow link before its put times out.
const LARGEST_PART = 256 << 10;
/** The server's limits count a message's headers too. */
const HEADER_ROOM = 128;

interface Opened {
  readonly store: KV;
  readonly identity: string;
  readonly partBytes: number;
  head: Head;
}

/** What a key holds. */
interface Head {
  readonly revision: number;
  readonly age?: Age;
  readonly set?: 0 | 1;
}

export function ageOf(snapshots: readonly KeyedSnapshot[]): Age {
  const { run, position } = newestOf(snapshots);
  return { run, position };
}

/**
 * Stores snapshots under one key, so that the key always holds what a live watcher's merge has kept: the newest. Each
 * put names the revision that it replaces, so one that comes late, or from a replaced worker, changes nothing.
 */
export class KeyWriter {
  private opened: Opened | undefined;
  private hasWritten = false;
  /** Puts this worker's runs after the one that it found under the key, whose clock may have been ahead. */
  private leastOrder = 0;

  constructor(
    private readonly bucket: Bucket,
    private readonly key: string,
  ) {}

  /** Makes the next write look at the bucket afresh. */
  forget(): void {
    this.opened = undefined;
  }

  /** With no snapshots, it only makes sure of the bucket. `sources` are the buckets whose data they hold. */
  async write(given: readonly KeyedSnapshot[] | undefined, sources: ReadonlySet<string>): Promise<void> {
    const opened = (this.opened ??= await this.open());
    if (given === undefined) return;
    const { store, identity, partBytes } = opened;
    if (sources.has(identity)) {
      throw new Error(
        'expected new data, got what was read from this bucket and would count twice; publish to another',
      );
    }
    // Parts are put with no condition, so make sure first that the key is still this worker's.
    if (opened.head.set !== undefined) opened.head = await this.readHead(store);
    const { head } = opened;
    if (!this.mayReplace(head.age, ageOf(given))) return;

    const snapshots = given.map(([name, snapshot]): KeyedSnapshot => [name, this.underKey(snapshot)]);
    const age = ageOf(snapshots);
    let value = writeWireStats(snapshots);
    let set: Head['set'];
    if (value.length > partBytes) {
      set = head.set === 0 ? 1 : 0;
      const { parts, list } = splitFrame(value, partBytes, { set, ...age });
      for (const [index, part] of parts.entries()) await store.put(partKey(this.key, set, index), part);
      value = list;
    }
    opened.head = { revision: await store.put(this.key, value, { previousSeq: head.revision }), age, set };
    this.hasWritten = true;
  }

  private async open(): Promise<Opened> {
    const store = await this.bucket.open();
    const [status, head] = await Promise.all([store.status(), this.readHead(store)]);
    const limits = [status.maxValueSize, this.bucket.connection.info?.max_payload ?? 0].filter(
      (limit) => limit > HEADER_ROOM,
    );
    const partBytes = Math.min(LARGEST_PART, ...limits.map((limit) => limit - HEADER_ROOM));
    return { store, identity: identityOf(status), partBytes, head };
  }

  private async readHead(store: KV): Promise<Head> {
    const entry = await store.get(this.key);
    if (entry === null) return { revision: 0 };
    const { revision } = entry;
    try {
      const frame = readFrame(entry.value);
      const list = partListIn(frame);
      return { revision, age: list ?? ageOf(snapshotsIn(toPlaceholder(readWireStats(frame)))), set: list?.set };
    } catch {
      // The key was deleted, or holds something else.
      return { revision };
    }
  }

  private mayReplace(stored: Age | undefined, own: Age): boolean {
    if (stored?.run === undefined) return true;
    if (stored.run.started === (own.run?.started ?? 0)) {
      this.leastOrder = Math.max(this.leastOrder, stored.run.order);
      return (own.position ?? 0) >= (stored.position ?? 0);
    }
    if (compareRuns(this.lifted(own.run), stored.run) > 0) return true;
    if (this.hasWritten || stored.run.ancestors.some(({ order }) => order === own.run?.order)) {
      throw new Error(`a later run has taken over the key "${this.key}"; give each worker a key of its own`);
    }
    this.leastOrder = stored.run.order + 1;
    return true;
  }

  private lifted(run: Run = { order: 0, started: 0, ancestors: [] }): Run {
    return { ...run, order: Math.max(run.order, this.leastOrder) };
  }

  /** The key becomes the origin, also where the run names its own past. */
  private underKey(snapshot: SnapshotBase): SnapshotBase {
    const run = this.lifted(snapshot.run);
    const ancestors = run.ancestors.map((past) =>
      past.origin === snapshot.origin ? { ...past, origin: this.key } : past,
    );
    return { ...snapshot, origin: this.key, run: { ...run, ancestors } };
  }
}

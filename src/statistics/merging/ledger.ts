import { withinKey } from '../../checks/index.js';
import {
  ByKey,
  compareRuns,
  compareStamps,
  snapshotsIn,
  type KeyedSnapshot,
  type Mirrored,
  type Run,
  type SnapshotBase,
  type Stamp,
  type Summary,
} from '../../engine/index.js';
import { Lineage } from './lineage.js';
import { Pool } from './pool.js';

type Key = KeyedSnapshot[0];

/** What one origin brings to the total of one key. */
interface Share extends Pick<SnapshotBase, 'run' | 'position'> {
  readonly pool: Pool;
  readonly slot: number;
  readonly summary?: Summary;
}

/** A total over the newest snapshot of each origin, and over every snapshot that has none. */
export class Ledger {
  private readonly pools = new ByKey<Pool>();
  private readonly sharesByOrigin = new Map<string, Map<Key, Share>>();
  private readonly lineage = new Lineage();

  /** Takes a snapshot or a record of them. */
  update(stats: unknown): void {
    const byOrigin = new Map<string | undefined, KeyedSnapshot[]>();
    for (const entry of snapshotsIn(stats)) {
      const { origin } = entry[1];
      const entries = byOrigin.get(origin) ?? [];
      entries.push(entry);
      byOrigin.set(origin, entries);
    }
    for (const [origin, entries] of byOrigin) {
      if (origin === undefined) this.addSeparate(entries);
      else this.replace(origin, entries);
    }
  }

  /** Adds snapshots as data of their own, whatever their origin. They pile up in the first slot. */
  addSeparate(entries: readonly KeyedSnapshot[]): void {
    for (const [key, snapshot] of entries) {
      const { pool, summary } = this.admit(key, snapshot);
      pool.tree.addToFirst(summary);
    }
  }

  total(stamp?: Stamp): Mirrored<SnapshotBase> {
    return this.pools.mirror((pool) => pool.snapshot(stamp));
  }

  private replace(origin: string, entries: readonly KeyedSnapshot[]): void {
    // A record may join several scans under one name; it is as new as the newest of them.
    const run = entries.map(([, snapshot]) => snapshot.run).reduce((a, b) => (compareRuns(a, b) >= 0 ? a : b));
    const { runs } = this.lineage;
    if (!runs.has(origin) || compareRuns(run, runs.get(origin)) > 0) this.startRun(origin, run);
    if (compareRuns(run, runs.get(origin)) < 0) return;

    const shares = this.sharesByOrigin.get(origin)!;
    for (const [key, snapshot] of entries) {
      const before = shares.get(key);
      if (before && compareStamps(snapshot, before) < 0) continue;
      const { pool, summary } = this.admit(key, snapshot);
      const slot = before?.slot ?? pool.tree.addSlot();
      shares.set(key, { pool, slot, summary, run: snapshot.run, position: snapshot.position });
      if (!this.lineage.isReplaced(origin)) pool.tree.set(slot, summary);
    }
  }

  /** Drops all that the origin's earlier run brought, and settles who replaces whom. */
  private startRun(origin: string, run: Run | undefined): void {
    const { lineage, sharesByOrigin } = this;
    const shares = sharesByOrigin.get(origin) ?? new Map<Key, Share>();
    sharesByOrigin.set(origin, shares);
    for (const [key, { pool, slot }] of shares) shares.set(key, { pool, slot });

    for (const affected of lineage.setRun(origin, run)) {
      for (const { pool, slot, summary } of sharesByOrigin.get(affected)?.values() ?? []) {
        pool.tree.set(slot, lineage.isReplaced(affected) ? undefined : summary);
      }
    }
  }

  private admit(key: Key, snapshot: SnapshotBase): Pick<Share, 'pool' | 'summary'> {
    return withinKey(key, () => {
      const pool = this.pools.find(key) ?? new Pool(snapshot);
      this.pools.set(key, pool);
      return { pool, summary: pool.admit(snapshot) };
    });
  }
}

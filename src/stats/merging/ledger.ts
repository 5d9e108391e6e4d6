import { setField, typeError } from '../../checks/index.js';
import {
  compareRuns,
  compareStamps,
  snapshotsIn,
  withinKey,
  type KeyedSnapshot,
  type Mirrored,
  type Run,
  type SnapshotBase,
  type Stamp,
  type Summary,
} from '../core/index.js';
import { Lineage } from './lineage.js';
import { Pool } from './pool.js';

type Key = KeyedSnapshot[0];

/** What one origin brings to the total of one key. */
interface Share extends Pick<SnapshotBase, 'run' | 'position'> {
  readonly pool: Pool;
  readonly slot: number;
  readonly summary: Summary | undefined;
}

interface Account {
  run: Run | undefined;
  isReplaced: boolean;
  readonly shares: Map<Key, Share>;
}

/** A total over the newest snapshot of each origin, and over every snapshot that has none. */
export class Ledger {
  private readonly pools = new Map<Key, Pool>();
  private readonly accounts = new Map<string, Account>();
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

  /** Adds snapshots as data of their own, whatever their origin. */
  addSeparate(entries: readonly KeyedSnapshot[]): void {
    for (const [key, snapshot] of entries) {
      withinKey(key, () => {
        const pool = this.poolFor(key, snapshot);
        pool.tree.add(pool.sharedSlot, pool.admit(snapshot));
      });
    }
  }

  total(stamp?: Stamp): Mirrored<SnapshotBase> {
    const single = this.pools.get(undefined);
    if (single) return single.snapshot(stamp);
    const totals: Record<string, SnapshotBase> = {};
    this.pools.forEach((pool, key) => setField(totals, key!, pool.snapshot(stamp)));
    return totals;
  }

  private replace(origin: string, entries: readonly KeyedSnapshot[]): void {
    // A record may join several scans under one name; it is as new as the newest of them.
    const run = entries.map(([, snapshot]) => snapshot.run).reduce((a, b) => (compareRuns(a, b) >= 0 ? a : b));
    let account = this.accounts.get(origin);
    const age = account ? compareRuns(run, account.run) : 1;
    if (age < 0) return;
    if (!account || age > 0) account = this.startRun(origin, run);

    for (const [key, snapshot] of entries) {
      const before = account.shares.get(key);
      if (before && compareStamps(snapshot, before) < 0) continue;
      const pool = withinKey(key, () => this.poolFor(key, snapshot));
      const summary = withinKey(key, () => pool.admit(snapshot));
      const slot = before?.slot ?? pool.tree.addSlot();
      account.shares.set(key, { pool, slot, summary, run: snapshot.run, position: snapshot.position });
      if (!account.isReplaced) pool.tree.set(slot, summary);
    }
  }

  /** Drops all that the origin's earlier run brought, and settles who replaces whom. */
  private startRun(origin: string, run: Run | undefined): Account {
    const account = this.accounts.get(origin) ?? { run, isReplaced: false, shares: new Map<Key, Share>() };
    this.accounts.set(origin, account);
    account.run = run;
    for (const [key, { pool, slot }] of account.shares) account.shares.set(key, { pool, slot, summary: undefined });

    for (const name of this.lineage.setRun(origin, run)) {
      const affected = this.accounts.get(name);
      if (!affected) continue;
      affected.isReplaced = this.lineage.isReplaced(name);
      for (const { pool, slot, summary } of affected.shares.values()) {
        pool.tree.set(slot, affected.isReplaced ? undefined : summary);
      }
    }
    return account;
  }

  private poolFor(key: Key, snapshot: SnapshotBase): Pool {
    let pool = this.pools.get(key);
    if (pool) return pool;
    if (this.pools.size > 0 && (key === undefined || this.pools.has(undefined))) {
      const [before, now] =
        key === undefined ? ['a record of snapshots', 'a single one'] : ['a single snapshot', 'a record'];
      throw typeError(`expected ${before}, as before, got ${now}; merge each in a stream of its own`);
    }
    this.pools.set(key, (pool = new Pool(snapshot)));
    return pool;
  }
}

import { withinKey } from '../../core/checks/index.js';
import {
  ByKey,
  compareRuns,
  compareStamps,
  emptyRecord,
  newestOf,
  NO_GROUPS,
  OutputRecord,
  snapshotsIn,
  toPlaceholder,
  type Key,
  type KeyedSnapshot,
  type NamedMerge,
  type OneOrRecord,
  type Run,
  type SnapshotBase,
  type Stamp,
  type Summary,
} from '../../core/engine/index.js';
import { Lineage } from './lineage.js';
import { Pool } from './pool.js';

type Age = Pick<SnapshotBase, 'run' | 'position'>;

/** What one origin brings to the total of one key. */
interface Share extends Age {
  readonly pool: Pool;
  readonly summary: Summary | undefined;
}

/** The newest run of an origin, and all that it brings. */
interface Account {
  readonly run: Run | undefined;
  readonly shares: Map<Key, Share>;
  /** That of its newest record by group. */
  position: number;
}

/** A total over the newest snapshot of each origin, and over every snapshot that has none. */
export class MergedTotal {
  private readonly pools = new ByKey<Pool>();
  /** The pools that are in the total. */
  private readonly shown = new Map<Key, Pool>();
  private readonly accounts = new Map<string, Account>();
  private readonly lineage = new Lineage();
  private stamp: Stamp | undefined = undefined;
  private readonly totals = new OutputRecord(this.shown, (pool) => pool.snapshot(this.stamp));
  /** Whether the keys are groups, which leave the total when no origin has them any more. */
  private isGrouped = false;
  /** Those of the first group that has names. All groups keep one order, whichever worker brings them. */
  private groupNames: readonly string[] | undefined = undefined;

  constructor(private readonly definitions: readonly NamedMerge[] = []) {}

  /** Takes a snapshot or a record of them. */
  update(stats: unknown): void {
    const byOrigin = new Map<string | undefined, KeyedSnapshot[]>();
    for (const entry of snapshotsIn(toPlaceholder(stats))) {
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
      const { pool, summary } = this.admit(key, snapshot);
      pool.addSeparate(summary);
    }
  }

  total(stamp?: Stamp): OneOrRecord<SnapshotBase> {
    const { pools, shown, totals, isGrouped } = this;
    for (const key of totals.changed) {
      const pool = pools.get(key)!;
      if (isGrouped && pool.isVacant) shown.delete(key);
      else shown.set(key, pool);
      if (isGrouped && pool.isUnused) pools.delete(key);
    }
    this.stamp = stamp && isGrouped ? { ...stamp, run: { ...stamp.run, grouped: true } } : stamp;
    const total = totals.take();
    return this.stamp && isGrouped && shown.size === 0 ? (emptyRecord(this.stamp) as typeof total) : total;
  }

  private replace(origin: string, entries: readonly KeyedSnapshot[]): void {
    // A record may join several scans under one name; it is as new as the newest of them.
    const { kind, run, position = 0 } = newestOf(entries);
    let account = this.accounts.get(origin);
    if (account === undefined || compareRuns(run, account.run) > 0) account = this.startRun(origin, run);
    if (compareRuns(run, account.run) < 0) return;

    const isWhole = run?.grouped === true && (kind === NO_GROUPS || entries[0][0] !== undefined);
    if (isWhole) {
      if (position < account.position) return;
      account.position = position;
      this.isGrouped = true;
      const present = new Set(entries.map(([key]) => key));
      for (const key of account.shares.keys()) if (!present.has(key)) this.dropShare(origin, key);
      if (kind === NO_GROUPS) return;
    }

    for (const [key, snapshot] of entries) {
      const before = account.shares.get(key);
      const newness = before === undefined ? 1 : compareStamps(snapshot, before);
      if (newness < 0 || (newness === 0 && isWhole)) continue;
      const { pool, summary } = this.admit(key, snapshot);
      account.shares.set(key, { pool, summary, run: snapshot.run, position: snapshot.position });
      if (this.lineage.isReplaced(origin)) pool.hide(origin);
      else pool.set(origin, summary);
    }
  }

  /** Drops all that the origin's earlier run brought, and settles who replaces whom. */
  private startRun(origin: string, run: Run | undefined): Account {
    const { lineage, accounts } = this;
    for (const key of accounts.get(origin)?.shares.keys() ?? []) this.dropShare(origin, key);
    const account = { run, shares: new Map<Key, Share>(), position: 0 };
    accounts.set(origin, account);

    for (const affected of lineage.setRun(origin, run)) {
      for (const [key, { pool, summary }] of accounts.get(affected)?.shares ?? []) {
        this.totals.changed.add(key);
        if (lineage.isReplaced(affected)) pool.hide(affected);
        else pool.set(affected, summary);
      }
    }
    return account;
  }

  private dropShare(origin: string, key: Key): void {
    const { shares } = this.accounts.get(origin)!;
    shares.get(key)!.pool.remove(origin);
    shares.delete(key);
    this.totals.changed.add(key);
  }

  private admit(key: Key, snapshot: SnapshotBase): Pick<Share, 'pool' | 'summary'> {
    return withinKey(key, () => {
      const pool = this.pools.find(key) ?? new Pool(snapshot, this.definitions);
      const names = snapshot.run?.grouped ? (this.groupNames ??= snapshot.featureNames) : undefined;
      const summary = pool.admit(snapshot, names);
      this.pools.set(key, pool);
      this.totals.changed.add(key);
      return { pool, summary };
    });
  }
}

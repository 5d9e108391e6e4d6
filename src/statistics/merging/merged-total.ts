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
} from '../../core/engine/index.js';
import { Lineage } from './lineage.js';
import { Pool, type TimedSummary } from './pool.js';
import { Contents } from './contents.js';

type Age = Pick<SnapshotBase, 'run' | 'position'>;

/** What one origin brings to the total of one key. */
interface Share extends Age {
  readonly pool: Pool;
  readonly part: TimedSummary;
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
  private readonly contents = new Contents((origin) => this.lineage.isReplaced(origin));
  private hasWindows = false;
  /** The time of each origin whose groups have all expired. No pool has it. */
  private readonly drainedAt = new Map<string, number>();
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
      const { pool, part } = this.admit(key, snapshot);
      pool.addSeparate(part);
      this.isGrouped ||= key !== undefined && snapshot.run?.grouped === true;
    }
  }

  total(stamp?: Stamp): OneOrRecord<SnapshotBase> {
    const { pools, shown, totals, isGrouped } = this;
    const asOf = this.hasWindows ? this.newestOfGroups() : undefined;
    if (this.hasWindows) this.expire(asOf);
    for (const key of totals.changed) {
      const pool = pools.get(key);
      if (pool === undefined || (isGrouped && pool.isVacant)) totals.remove(key);
      else shown.set(key, pool);
      if (isGrouped && pool?.isUnused) pools.delete(key);
    }
    this.stamp = stamp && { origin: stamp.origin, run: this.runOfTotal(stamp.run), position: stamp.position };
    const total = totals.take();
    return this.stamp && isGrouped && shown.size === 0 ? (emptyRecord(this.stamp, asOf) as typeof total) : total;
  }

  private runOfTotal(run: Run): Run {
    const parts = this.contents.parts.length > 0 ? this.contents.parts : undefined;
    const grouped = this.isGrouped || undefined;
    const latest = this.stamp?.run;
    if (latest?.order === run.order && latest.parts === parts && latest.grouped === grouped) return latest;
    return { ...run, ...(parts && { parts }), ...(grouped && { grouped }) };
  }

  /** Groups share one time, so those of a worker that died leave too. A key that is missing does not age. */
  private newestOfGroups(): number | undefined {
    if (!this.isGrouped) return undefined;
    let newest = -Infinity;
    for (const { asOf = -Infinity } of this.pools.values()) newest = Math.max(newest, asOf);
    for (const asOf of this.drainedAt.values()) newest = Math.max(newest, asOf);
    return newest === -Infinity ? undefined : newest;
  }

  private expire(newest = -Infinity): void {
    for (const [key, pool] of this.pools) {
      if (pool.expire(Math.max(newest, pool.asOf ?? newest))) this.totals.changed.add(key);
    }
  }

  private replace(origin: string, entries: readonly KeyedSnapshot[]): void {
    // A record may join several scans under one name; it is as new as the newest of them.
    const { kind, run, position = 0, asOf } = newestOf(entries);
    let account = this.accounts.get(origin);
    if (account === undefined || compareRuns(run, account.run) > 0) account = this.startRun(origin, run);
    if (compareRuns(run, account.run) < 0) return;
    if (run !== undefined) this.contents.note(origin, run);

    const isWhole = run?.grouped === true && (kind === NO_GROUPS || entries[0][0] !== undefined);
    if (isWhole) {
      if (position < account.position) return;
      account.position = position;
      this.isGrouped = true;
      const present = new Set(entries.map(([key]) => key));
      for (const key of account.shares.keys()) if (!present.has(key)) this.dropShare(origin, key);
      if (kind === NO_GROUPS && asOf !== undefined) this.drainedAt.set(origin, asOf);
      else this.drainedAt.delete(origin);
      if (kind === NO_GROUPS) return;
    }

    for (const [key, snapshot] of entries) {
      const before = account.shares.get(key);
      const newness = before === undefined ? 1 : compareStamps(snapshot, before);
      if (newness < 0 || (newness === 0 && isWhole)) continue;
      const { pool, part } = this.admit(key, snapshot);
      account.shares.set(key, { pool, part, run: snapshot.run, position: snapshot.position });
      if (this.lineage.isReplaced(origin)) pool.hide(origin);
      else pool.set(origin, part);
    }
  }

  /** Drops all that the origin's earlier run brought, and settles who replaces whom. */
  private startRun(origin: string, run: Run | undefined): Account {
    const { lineage, accounts } = this;
    for (const key of accounts.get(origin)?.shares.keys() ?? []) this.dropShare(origin, key);
    const account = { run, shares: new Map<Key, Share>(), position: 0 };
    accounts.set(origin, account);

    for (const affected of lineage.setRun(origin, run)) {
      for (const [key, { pool, part }] of accounts.get(affected)?.shares ?? []) {
        this.totals.changed.add(key);
        if (lineage.isReplaced(affected)) pool.hide(affected);
        else pool.set(affected, part);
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

  private admit(key: Key, snapshot: SnapshotBase): Pick<Share, 'pool' | 'part'> {
    return withinKey(key, () => {
      const pool = this.pools.find(key) ?? new Pool(snapshot, this.definitions);
      const names = snapshot.run?.grouped ? (this.groupNames ??= snapshot.featureNames) : undefined;
      const part = pool.admit(snapshot, names);
      this.pools.set(key, pool);
      this.hasWindows ||= snapshot.duration !== undefined;
      this.totals.changed.add(key);
      return { pool, part };
    });
  }
}

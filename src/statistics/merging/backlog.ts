import { isObject } from '../../core/checks/index.js';
import { compareStamps, isSnapshotLike, newestOf, NO_GROUPS, type KeyedSnapshot } from '../../core/engine/index.js';

/** The snapshots of a value that is a snapshot with an origin, or a record of nothing but those. */
function stampedSnapshotsIn(value: unknown): KeyedSnapshot[] | undefined {
  if (!isObject(value)) return undefined;
  const entries: [string | undefined, unknown][] = isSnapshotLike(value) ? [[undefined, value]] : Object.entries(value);
  const isStamped = (entry: readonly unknown[]): boolean => isSnapshotLike(entry[1]) && entry[1].origin !== undefined;
  return entries.length > 0 && entries.every(isStamped) ? (entries as unknown as KeyedSnapshot[]) : undefined;
}

/** The name under which values replace one another, and the snapshots that tell which is the newer. */
function identify(snapshots: KeyedSnapshot[]): { name: string; ages: KeyedSnapshot[] } {
  const [[key, { kind, origin }]] = snapshots;
  const isByGroup = snapshots.every(([, one]) => one.run?.grouped && one.origin === origin);
  if (isByGroup && (key !== undefined || kind === NO_GROUPS)) {
    return { name: `+${origin}`, ages: [[undefined, newestOf(snapshots)]] };
  }
  // Any other record replaces only one with the same keys from the same origins.
  const name = key === undefined ? `=${origin}` : JSON.stringify(snapshots.map(([key, { origin }]) => [key, origin]));
  return { name, ages: snapshots };
}

const replaces = (newer: KeyedSnapshot[], older: KeyedSnapshot[]): boolean =>
  newer.every(([, snapshot], index) => compareStamps(snapshot, older[index][1]) >= 0);

/** Snapshots that wait for their turn, less those that a merge would replace with another one that waits. */
export class Backlog {
  private readonly waiting = new Map<string, { value: unknown; ages: KeyedSnapshot[] }>();

  /** Takes a value in, unless it is one that must never be skipped: then the answer is false. */
  hold(value: unknown): boolean {
    const snapshots = stampedSnapshotsIn(value);
    if (snapshots === undefined) return false;
    const { name, ages } = identify(snapshots);
    const held = this.waiting.get(name);
    if (held && !replaces(ages, held.ages)) return replaces(held.ages, ages);
    this.waiting.delete(name);
    this.waiting.set(name, { value, ages });
    return true;
  }

  /** Empties it, and gives the values in the order in which they came. */
  take(): unknown[] {
    const values = Array.from(this.waiting.values(), ({ value }) => value);
    this.waiting.clear();
    return values;
  }
}

import { isObject } from '../../checks/index.js';
import { compareStamps, isSnapshotLike, type KeyedSnapshot } from '../../engine/index.js';

/** The snapshots of a value that is a snapshot with an origin, or a record of nothing but those. */
function stampedSnapshotsIn(value: unknown): KeyedSnapshot[] | undefined {
  if (!isObject(value)) return undefined;
  const entries: [string | undefined, unknown][] = isSnapshotLike(value) ? [[undefined, value]] : Object.entries(value);
  const isStamped = (entry: readonly unknown[]): boolean => isSnapshotLike(entry[1]) && entry[1].origin !== undefined;
  return entries.length > 0 && entries.every(isStamped) ? (entries as unknown as KeyedSnapshot[]) : undefined;
}

const replaces = (newer: KeyedSnapshot[], older: KeyedSnapshot[]): boolean =>
  newer.every(([, snapshot], index) => compareStamps(snapshot, older[index][1]) >= 0);

/** Snapshots that wait for their turn, less those that a merge would replace with another one that waits. */
export class Backlog {
  private readonly waiting = new Map<string, { value: unknown; snapshots: KeyedSnapshot[] }>();

  /** Takes a value in, unless it is one that must never be skipped: then the answer is false. */
  hold(value: unknown): boolean {
    const snapshots = stampedSnapshotsIn(value);
    if (snapshots === undefined) return false;
    // A record stands in only for one with the same keys from the same origins.
    const [[firstKey, first]] = snapshots;
    const name =
      firstKey === undefined ? `=${first.origin}` : JSON.stringify(snapshots.map(([key, { origin }]) => [key, origin]));
    const held = this.waiting.get(name);
    if (held && !replaces(snapshots, held.snapshots)) return replaces(held.snapshots, snapshots);
    this.waiting.delete(name);
    this.waiting.set(name, { value, snapshots });
    return true;
  }

  /** Empties it, and gives the values in the order in which they came. */
  take(): unknown[] {
    const values = Array.from(this.waiting.values(), ({ value }) => value);
    this.waiting.clear();
    return values;
  }
}

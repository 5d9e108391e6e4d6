// Which stores the snapshots in this process were read from, so that a total is never written back into one of them.
import { snapshotsIn } from '../../core/engine/index.js';

const stores = /* @__PURE__ */ new WeakMap<object, ReadonlySet<string>>();

/** Notes that a snapshot, or a record of them, holds data of these stores. */
export function readFrom<Stats>(stats: Stats, names: ReadonlySet<string>): Stats {
  if (names.size > 0) for (const [, snapshot] of snapshotsIn(stats)) stores.set(snapshot, names);
  return stats;
}

/** Adds to `names` the stores whose data a snapshot, or a record of them, holds. */
export function gatherStores(stats: unknown, names: Set<string>): void {
  for (const [, snapshot] of snapshotsIn(stats)) stores.get(snapshot)?.forEach((name) => names.add(name));
}

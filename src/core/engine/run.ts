import type { KeyedSnapshot, Run, SnapshotBase } from './snapshot.js';

// Two runs that start within one millisecond, as on a retry, still need an order.
const TICK = 2 ** -8;
let lastStart = 0;

export function randomOrigin(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, '0');
}

/** A run that starts now, and goes on from `checkpoints`. */
export function startRun(checkpoints: readonly SnapshotBase[] = []): Run {
  const started = (lastStart = Math.max(Date.now(), lastStart + TICK));
  const latestRuns = new Map<string, number>();
  let order = started;
  function descendFrom(ancestor: Run['ancestors'][number]): void {
    latestRuns.set(ancestor.origin, Math.max(ancestor.order, latestRuns.get(ancestor.origin) ?? 0));
    order = Math.max(order, ancestor.order + TICK);
  }
  for (const { origin, run } of checkpoints) {
    run?.ancestors.forEach(descendFrom);
    if (origin !== undefined) descendFrom({ origin, order: run?.order ?? 0 });
  }
  const ancestors = Array.from(latestRuns, ([origin, order]) => ({ origin, order }));
  const parts = checkpoints.reduce<NonNullable<Run['parts']>>(
    (most, { run }) => ((run?.parts?.length ?? 0) > most.length ? run!.parts! : most),
    [],
  );
  return { order, started, ancestors, ...(parts.length > 0 && { parts }) };
}

/** Positive if `first` is the later run, 0 if they are the same. A missing run is the earliest. */
export function compareRuns(first: Run | undefined, second: Run | undefined): number {
  return (first?.order ?? 0) - (second?.order ?? 0) || (first?.started ?? 0) - (second?.started ?? 0);
}

/** Positive if `first` is the newer snapshot of an origin, 0 if they are the same. */
export function compareStamps(
  first: Pick<SnapshotBase, 'run' | 'position'>,
  second: Pick<SnapshotBase, 'run' | 'position'>,
): number {
  return compareRuns(first.run, second.run) || (first.position ?? 0) - (second.position ?? 0);
}

/** A record is as new as the newest of its snapshots. There must be one. */
export function newestOf(entries: readonly KeyedSnapshot[]): SnapshotBase {
  let [[, newest]] = entries;
  for (const [, snapshot] of entries) {
    if (compareStamps(snapshot, newest) > 0) newest = snapshot;
  }
  return newest;
}

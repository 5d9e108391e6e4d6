// When its last group has emptied, a run emits `{}`. A merge must still learn whose record that is, so it carries a
// hidden snapshot with nothing but the stamp and the time. Files, ports and buckets carry that one in its place.
import { isSnapshotLike, labelled, timed, type SnapshotBase, type Stamp } from './snapshot.js';

export const NO_GROUPS = 'no groups';

// Registered, as one program may load both the ESM and the CommonJS build.
const PLACEHOLDER = /* @__PURE__ */ Symbol.for('rxjs-metrics.no-groups');

export const noGroups = (): SnapshotBase => ({
  kind: NO_GROUPS,
  count: 0,
  effectiveCount: 0,
  skipped: 0,
  featureAxis: [],
});

/** `asOf` is the time of a window that has drained, by which a merge ends the windows of other origins. */
export function emptyRecord(stamp: Stamp, asOf?: number): Record<string, never> {
  const placeholder = timed(labelled(noGroups(), {}, stamp), asOf === undefined ? {} : { forgets: true, asOf });
  return fromPlaceholder<object>(placeholder) as Record<string, never>;
}

/** The snapshot that stands for an emptied record. Anything else passes as it is. */
export function toPlaceholder(stats: unknown): unknown {
  const placeholder = (stats as { [PLACEHOLDER]?: SnapshotBase } | undefined)?.[PLACEHOLDER];
  return placeholder === undefined || Object.keys(stats as object).length > 0 ? stats : placeholder;
}

/** The reverse of `toPlaceholder`. */
export function fromPlaceholder<Stats>(stats: Stats): Stats {
  if (!isSnapshotLike(stats) || stats.kind !== NO_GROUPS) return stats;
  return Object.defineProperty({}, PLACEHOLDER, { value: stats }) as Stats;
}

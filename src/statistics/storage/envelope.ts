// The outer object of stored statistics, in JSON files and in the manifest of an .npz.
import { describe, formatError, isObject, setField, withinKey } from '../../core/checks/index.js';
import { snapshotsIn, toStandIn, type SnapshotBase } from '../../core/engine/index.js';
import { NEWEST_VERSION, versionOf } from './stored.js';

const FORMAT = 'rxjs-metrics';

/** What uses nothing new is written as version 1, so that older releases can read it. */
export function envelopeOf(stats: unknown): { format: string; version: number } {
  const snapshots = snapshotsIn(toStandIn(stats));
  return { format: FORMAT, version: snapshots.reduce((newest, [, one]) => Math.max(newest, versionOf(one)), 1) };
}

/** Throws unless this release reads that version. */
export function checkVersion(version: unknown): void {
  if (Number.isInteger(version) && (version as number) >= 1 && (version as number) <= NEWEST_VERSION) return;
  const isNewer = typeof version === 'number' && version > NEWEST_VERSION;
  const advice = isNewer ? '; a newer release wrote it, so upgrade rxjs-metrics' : '';
  throw formatError(`expected version 1 to ${NEWEST_VERSION}, got version ${describe(version)}${advice}`);
}

/** `{snapshot}` or `{record}`, with what `write` makes of each snapshot. */
export function envelopeContent(
  stats: unknown,
  write: (snapshot: SnapshotBase, key: string | undefined) => unknown,
): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const [key, snapshot] of snapshotsIn(toStandIn(stats))) {
    const written = withinKey(key, () => write(snapshot, key));
    if (key === undefined) return { snapshot: written };
    setField(record, key, written);
  }
  return { record };
}

/** Throws unless `json` is ours, and of a version that this release reads. */
export function checkEnvelope(json: unknown): Record<string, unknown> {
  if (!isObject(json) || json.format !== FORMAT) {
    const advice = 'write them with serializeStats(), or use momentsFrom() for figures from elsewhere';
    throw formatError(`expected statistics with "format": "${FORMAT}", got ${describe(json)}; ${advice}`);
  }
  checkVersion(json.version);
  return json;
}

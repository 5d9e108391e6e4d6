// The outer object of stored statistics, in JSON files and in the manifest of an .npz.
import { describe, formatError, isObject, setField, withinKey } from '../../core/checks/index.js';
import { snapshotsIn, toPlaceholder, type SnapshotBase } from '../../core/engine/index.js';
import { VERSION } from './stored.js';

const FORMAT = 'rxjs-metrics';

export const ENVELOPE = { format: FORMAT, version: VERSION };

/** Throws unless this release reads that version. */
export function checkVersion(version: unknown): void {
  if (Number.isInteger(version) && (version as number) >= 1 && (version as number) <= VERSION) return;
  const isNewer = typeof version === 'number' && version > VERSION;
  const advice = isNewer ? '; a newer release wrote it, so upgrade rxjs-metrics' : '';
  throw formatError(`expected version 1 to ${VERSION}, got version ${describe(version)}${advice}`);
}

/** `{snapshot}` or `{record}`, with what `write` makes of each snapshot. */
export function envelopeContent(
  stats: unknown,
  write: (snapshot: SnapshotBase, key: string | undefined) => unknown,
): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const [key, snapshot] of snapshotsIn(toPlaceholder(stats))) {
    const written = withinKey(key, () => write(snapshot, key));
    if (key === undefined) return { snapshot: written };
    setField(record, key, written);
  }
  return { record };
}

/** Throws unless `json` is ours, and of a version that this release reads. */
export function checkEnvelope(json: unknown): Record<string, unknown> {
  if (!isObject(json) || json.format !== FORMAT) {
    const advice = 'write them with serializeStats(), or use momentsFrom() for values from elsewhere';
    throw formatError(`expected statistics with "format": "${FORMAT}", got ${describe(json)}; ${advice}`);
  }
  checkVersion(json.version);
  return json;
}

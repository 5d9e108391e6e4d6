// The outer object of stored statistics, in JSON files and in the manifest of an .npz.
import { describe, formatError, isObject, setField, withinKey } from '../../checks/index.js';
import { snapshotsIn, type SnapshotBase } from '../../engine/index.js';

export const ENVELOPE = { format: 'rxjs-metrics', version: 1 } as const;

/** `{snapshot}` or `{record}`, with what `write` makes of each snapshot. */
export function envelopeContent(
  stats: unknown,
  write: (snapshot: SnapshotBase, key: string | undefined) => unknown,
): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const [key, snapshot] of snapshotsIn(stats)) {
    const written = withinKey(key, () => write(snapshot, key));
    if (key === undefined) return { snapshot: written };
    setField(record, key, written);
  }
  return { record };
}

/** Throws unless `json` is ours, and of a version that this release reads. */
export function checkEnvelope(json: unknown): Record<string, unknown> {
  const { format, version } = ENVELOPE;
  if (!isObject(json) || json.format !== format) {
    const advice = 'write them with serializeStats(), or use momentsFrom() for figures from elsewhere';
    throw formatError(`expected statistics with "format": "${format}", got ${describe(json)}; ${advice}`);
  }
  if (json.version !== version) {
    const isNewer = typeof json.version === 'number' && json.version > version;
    const advice = isNewer ? '; a newer release wrote it, so upgrade rxjs-metrics' : '';
    throw formatError(`expected version ${version}, got version ${describe(json.version)}${advice}`);
  }
  return json;
}

// `recordRun` adds two fields to the lines of `writeLog`. Each holds, by name, what `serializeStats` writes.
import { isObject, mapFields, within } from '../../../core/checks/index.js';
import type { Stats } from '../../../statistics/index.js';
import { ENVELOPE } from '../../../statistics/storage/envelope.js';
import { parseStatsText, serializeStats } from '../../../statistics/storage/json.js';

const SNAPSHOT_FIELDS = ['snapshots', 'layers'] as const;

/** Other trainers may log numbers under the names of our fields. */
export const holdsSnapshots = (key: string, value: unknown): boolean =>
  SNAPSHOT_FIELDS.some((field) => field === key) &&
  isObject(value) &&
  Object.values(value).every((stats) => isObject(stats) && stats.format === ENVELOPE.format);

/** One member of such a field, as JSON text. */
export const encodeSnapshot = (name: string, stats: object): string =>
  `${JSON.stringify(name)}:${serializeStats(stats as Stats)}`;

/** Adds those fields that have members to a line of `encodeJsonEntry`. */
export function withSnapshots(line: string, members: Record<(typeof SNAPSHOT_FIELDS)[number], string[]>): string {
  const fields = SNAPSHOT_FIELDS.filter((field) => members[field].length > 0);
  return `${line.slice(0, -'}\n'.length)}${fields.map((field) => `,"${field}":{${members[field].join()}}`).join('')}}\n`;
}

/** Turns the fields of a parsed line into snapshots, in place, or takes them out where they are not wanted. */
export function decodeSnapshots(record: Record<string, unknown>, areWanted: boolean): void {
  for (const field of SNAPSHOT_FIELDS) {
    const members = record[field];
    if (!isObject(members)) continue;
    if (!areWanted) delete record[field];
    else record[field] = within(field, () => mapFields(members, (json) => parseStatsText(JSON.stringify(json))));
  }
}

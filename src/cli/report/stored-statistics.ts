// Files of statistics in a report.
import { snapshotsIn } from '../../core/engine/index.js';
import type { Recording } from '../../dashboard/recording/recording.js';
import { tabulate } from '../../dashboard/statistics/tabulate.js';
import { formatError } from '../../core/checks/index.js';
import { looksLikeStats, STATS_HEAD } from '../../formats/stats/decode-stats.js';
import { readStats } from '../../node/stats/load-stats.js';
import type { AnySnapshot, AnyStats } from '../../statistics/index.js';
import { fileIdentity, withArgument } from '../input.js';
import { warn } from '../messages.js';
import { relativeNames } from './without-paths.js';

/** Those of the paths that are files of statistics, with their content. */
export async function readStored(paths: readonly string[]): Promise<Map<string, AnyStats>> {
  const stored = new Map<string, AnyStats>();
  // A pipe would lose what was looked at.
  for (const path of new Set(paths.filter(fileIdentity))) {
    const stats = await withArgument(path, async (input) =>
      looksLikeStats(await input.peek(STATS_HEAD)) ? readStats(input) : undefined,
    );
    if (stats !== undefined) stored.set(path, stats);
  }
  return stored;
}

/** Each file is a section, with the cards of each snapshot in it. */
export function addStored(recording: Recording, stored: ReadonlyMap<string, AnyStats>): void {
  const names = relativeNames([...stored.keys()]);
  for (const [at, stats] of [...stored.values()].entries()) {
    const snapshots = snapshotsIn(stats);
    if (snapshots.length === 0)
      throw formatError(`${names[at]}: expected statistics, got an empty record; leave it out`);
    const leftOut = snapshots.filter(
      ([key = names[at], snapshot]) =>
        !recording.addStored(names[at], key, tabulate(snapshot as AnySnapshot), snapshot),
    );
    if (leftOut.length > 0) warn(`${names[at]}: the report is full, so ${leftOut.length} statistics are left out`);
  }
}

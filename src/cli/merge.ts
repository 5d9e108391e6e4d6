import { createHash } from 'node:crypto';
import type { Command } from 'commander';
import { describe, mapFields, rangeError } from '../core/checks/index.js';
import { isSnapshotLike, snapshotsIn } from '../core/engine/index.js';
import { MergedTotal, type AnyStats } from '../statistics/index.js';
import { readStats } from '../node/stats/load-stats.js';
import { encodeStats } from '../formats/stats/encode-stats.js';
import { checkOneStandardInput, fileIdentity, forEachArgument, inputName } from './input.js';
import { warn } from './messages.js';
import { addOutputFlags, newStamp, outputName, prepareOutput, tell, type OutputFlags } from './stats-output.js';
import { counted } from './wording.js';

export function addMerge(program: Command): void {
  const command = program
    .command('merge')
    .description('merge statistics of different data into one total')
    .argument('<file...>', 'files of statistics, or - for standard input')
    .action(merge);
  addOutputFlags(command);
}

async function merge(paths: string[], flags: OutputFlags): Promise<void> {
  checkOneStandardInput(paths);
  const write = await prepareOutput(flags);
  const merged = new MergedTotal();
  const files: MergedFile[] = [];
  await forEachArgument(paths, async (input, path) => {
    const stats = withOrigins(await readStats(input), files);
    const snapshots = snapshotsIn(stats).map(([, snapshot]) => snapshot);
    const file = {
      name: inputName(path),
      identity: fileIdentity(path),
      origins: new Set(snapshots.map(({ origin }) => origin!)),
      held: new Set(snapshots.flatMap(({ run }) => run?.parts ?? []).map(({ origin }) => origin)),
    };
    for (const earlier of files) checkApart(earlier, file);
    files.push(file);
    merged.update(stats);
  });

  const total = merged.total(newStamp(flags)) as AnyStats;
  write(total);
  const samples = snapshotsIn(total).reduce((most, [, { count }]) => Math.max(most, count), 0);
  tell(flags, `${outputName(flags)}: ${counted(samples, 'sample')} from ${counted(files.length, 'file')}`);
}

/** What is known of the data behind one file. */
interface MergedFile {
  readonly name: string;
  readonly identity: string | undefined;
  readonly origins: ReadonlySet<string>;
  /** Of a total: the origins of its parts. */
  readonly held: ReadonlySet<string>;
}

/** Statistics with no origin are named by their content, so that a total can tell that it holds them. */
function withOrigins(stats: AnyStats, earlier: readonly MergedFile[]): unknown {
  if (snapshotsIn(stats).every(([, { origin }]) => origin !== undefined)) return stats;
  let origin = createHash('sha256').update(encodeStats(stats, 'npz')).digest('hex').slice(0, 16);
  // Different data may have the same statistics.
  while (earlier.some(({ origins }) => origins.has(origin))) origin += '+';
  const run = { order: 0, started: 0, ancestors: [] };
  const named = (snapshot: unknown): unknown => snapshot && { origin, run, ...snapshot };
  return isSnapshotLike(stats) ? named(stats) : mapFields(stats, named);
}

function checkApart(first: MergedFile, second: MergedFile): void {
  if (first.identity !== undefined && first.identity === second.identity) {
    throw rangeError(`expected each file once, got ${first.name} again; leave one out`);
  }
  const shared = [...first.origins].find((origin) => second.origins.has(origin));
  if (shared !== undefined) {
    return warn(`${first.name} and ${second.name} both have the origin ${describe(shared)}; only the newer counts`);
  }
  for (const [total, other] of [
    [first, second],
    [second, first],
  ]) {
    const origin = [...other.origins, ...other.held].find((one) => total.held.has(one));
    if (origin === undefined) continue;
    throw rangeError(
      `expected files of different data, got ${total.name}, a total that already holds the origin ${describe(origin)} ` +
        `of ${other.name}; merge either a total or its parts`,
    );
  }
}

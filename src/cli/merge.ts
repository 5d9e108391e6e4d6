import type { Command } from 'commander';
import { describe } from '../core/checks/index.js';
import { snapshotsIn } from '../core/engine/index.js';
import { MergedTotal, type AnyStats } from '../statistics/index.js';
import { readStats } from '../node/stats/load-stats.js';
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

async function merge(files: string[], flags: OutputFlags): Promise<void> {
  checkOneStandardInput(files);
  const write = await prepareOutput(flags);
  const merged = new MergedTotal();
  const parts: Part[] = [];
  await forEachArgument(files, async (input, file) => {
    const stats = await readStats(input);
    merged.update(stats);
    const origins = new Set(snapshotsIn(stats).map(([, { origin }]) => origin));
    parts.push({ name: inputName(file), identity: fileIdentity(file), origins });
  });

  const warnings = [...findRepeats(parts, flags.output)];
  const total = merged.total(newStamp(flags)) as AnyStats;
  write(total);
  for (const warning of warnings) warn(`warning: ${warning}`);
  const samples = snapshotsIn(total).reduce((most, [, { count }]) => Math.max(most, count), 0);
  tell(flags, `${outputName(flags)}: ${counted(samples, 'sample')} from ${counted(files.length, 'file')}`);
}

/** What is known of the data behind one file. */
interface Part {
  readonly name: string;
  readonly identity: string | undefined;
  readonly origins: ReadonlySet<string | undefined>;
}

/** A sentence for each sign that the parts are not of different data. */
function* findRepeats(parts: readonly Part[], output: string): Generator<string, void> {
  const firstNames = new Map<string, string>();
  const identities = new Set<string>();
  for (const { name, identity, origins } of parts) {
    for (const origin of origins) {
      if (origin === undefined) {
        if (identity && identities.has(identity)) yield `${name} comes twice and has no origin, so it counts twice`;
      } else if (firstNames.has(origin)) {
        yield `${firstNames.get(origin)} and ${name} both have the origin ${describe(origin)}; only the newer counts`;
      } else {
        firstNames.set(origin, name);
      }
    }
    if (identity) identities.add(identity);
  }
  if (identities.size > 1 && identities.has(fileIdentity(output) ?? '')) {
    yield `${output} is also an input; if it was a total of the others, they now count twice`;
  }
}

import { createRequire } from 'node:module';
import { Command } from 'commander';
import { complain } from './messages.js';

/** In the order of the help. To load them all takes as long as the rest of the start. */
const COMMANDS = new Map<string, () => Promise<(program: Command) => void>>([
  ['watch', async () => (await import('./watch/watch.js')).addWatch],
  ['report', async () => (await import('./report/report.js')).addReport],
  ['summary', async () => (await import('./summary/summary.js')).addSummary],
  ['compare', async () => (await import('./compare/compare.js')).addCompare],
  ['profile', async () => (await import('./profile/profile.js')).addProfile],
  ['drift', async () => (await import('./drift/drift.js')).addDrift],
  ['evaluate', async () => (await import('./evaluate/evaluate.js')).addEvaluate],
  ['fit', async () => (await import('./fit/fit.js')).addFit],
  ['merge', async () => (await import('./merge.js')).addMerge],
]);

/** With the command of this name alone, if there is one. */
export async function createProgram(name: string): Promise<Command> {
  const { version } = createRequire(import.meta.url)('rxjs-metrics/package.json') as { version: string };
  const program = new Command('rxjs-metrics')
    .description('Watch and compare training runs, and compute and merge statistics of data sets.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: reportUsageError });

  const chosen = COMMANDS.get(name);
  for (const load of chosen ? [chosen] : COMMANDS.values()) (await load())(program);
  return program;
}

/** Commander puts a suggestion on a line of its own. */
function reportUsageError(text: string): void {
  const message = text.trim().replace(/^error: /, '');
  complain(message.replaceAll('\n', ' '));
}

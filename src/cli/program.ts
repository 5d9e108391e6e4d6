import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addCompare } from './compare/compare.js';
import { addDrift } from './drift/drift.js';
import { addEvaluate } from './evaluate/evaluate.js';
import { addProfile } from './profile/profile.js';
import { addFit } from './fit/fit.js';
import { addReport } from './report/report.js';
import { addMerge } from './merge.js';
import { warn } from './messages.js';
import { addSummary } from './summary/summary.js';
import { addWatch } from './watch/watch.js';

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('rxjs-metrics/package.json') as { version: string };
  const program = new Command('rxjs-metrics')
    .description('Watch and compare training runs, and compute and merge statistics of data sets.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: reportUsageError });

  addWatch(program);
  addReport(program);
  addSummary(program);
  addCompare(program);
  addProfile(program);
  addDrift(program);
  addEvaluate(program);
  addFit(program);
  addMerge(program);
  return program;
}

/** Commander puts a suggestion on a line of its own. */
function reportUsageError(text: string): void {
  const message = text.trim().replace(/^error: /, '');
  warn(message.replaceAll('\n', ' '));
}

import { createRequire } from 'node:module';
import { Command } from 'commander';
import { warn } from './report.js';

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('rxjs-metrics/package.json') as { version: string };
  const program = new Command('rxjs-metrics')
    .description('Watch training logs, and compute and merge statistics of data sets.')
    .version(version)
    .configureOutput({
      outputError: (text) =>
        warn(
          text
            .trim()
            .replace(/^error: /, '')
            .replaceAll('\n', ' '),
        ),
    });

  return program;
}

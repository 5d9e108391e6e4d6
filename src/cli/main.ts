#!/usr/bin/env node
import { CommanderError } from 'commander';
import { createProgram } from './program.js';
import { reportError } from './messages.js';

// A reader that has had enough, as `head` has, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportError(error);
  process.exit();
});

const words = process.argv.slice(2);
try {
  await (await createProgram(words[0])).parseAsync();
} catch (error) {
  // Commander has said what it had to, which may be the help that was asked for.
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  else reportError(error);
  if (process.exitCode && words[0] === 'watch') (await import('./watch/watch.js')).outliveTrainer(words);
}

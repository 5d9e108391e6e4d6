#!/usr/bin/env node
import { createProgram } from './program.js';
import { reportError } from './messages.js';

// A reader that has had enough, as `head` has, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportError(error);
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  reportError(error);
}

import { maskText } from '../core/checks/index.js';
import { eraseProgress } from './progress.js';

// Control codes, line separators, and the marks that reverse the direction of text.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a user's file as one line that a terminal shows and does not obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Writes one line to standard error, which leaves standard output to results. */
export function note(message: string): void {
  eraseProgress();
  process.stderr.write(`${printable(maskText(message))}\n`);
}

/** As `note`, under the command's name: for what has gone wrong. */
export function complain(message: string): void {
  note(`rxjs-metrics: ${message}`);
}

/** For a problem that the command goes on after. */
export function warn(message: string): void {
  complain(`warning: ${message}`);
}

/** Reports a failure in one line, and makes the exit status 1. */
export function reportError(error: unknown): void {
  complain(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}

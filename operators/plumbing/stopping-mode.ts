// Which way is better for `earlyStopping`, where it is given no `mode`.
import { describe, typeError } from '../../src/core/checks/index.js';
import { isRecord } from '../../src/core/tensor/index.js';
import { directionOf, type Mode } from '../../src/runs/metric-names.js';
import type { ScalarInput } from './map-numbers.js';

const askForMode = (reason: string): Error =>
  typeError(`expected a mode, got none, and ${reason}; give mode: 'max' if higher is better, or mode: 'min'`);

export function modeOf(name: string): Mode {
  const mode = directionOf(name);
  if (mode === undefined) throw askForMode(`the name ${describe(name)} does not tell`);
  return mode;
}

/** A mean of a score is a score, unless a `map` on the way has turned it round. */
export function refuseSelectedScores(selected: readonly string[]): void {
  if (selected.length === 0 || selected.some((name) => directionOf(name) !== 'max')) return;
  throw askForMode(`the values come from ${describe(selected[0])}, which is named as a score`);
}

/** The names of the scores that hold `value`, among the fields of a record and of the records in it. */
function scoresWith(value: unknown, input: unknown): string[] {
  if (!isRecord(input)) return [];
  return [input, ...Object.values(input).filter(isRecord)]
    .flatMap((record) => Object.entries(record))
    .filter(([name, field]) => field === value && directionOf(name) === 'max')
    .map(([name]) => name);
}

/** For a function lower is better, so it must not read a score. Its first two different values tell if it does. */
export function refusingScores<T>(select: (input: T) => ScalarInput): (input: T) => ScalarInput {
  let first: { value: unknown; scores: string[] } | undefined;
  let isCleared = false;
  return (input) => {
    const value = select(input);
    if (isCleared || value === null || value === undefined || Number.isNaN(value)) return value;
    first ??= { value, scores: scoresWith(value, input) };
    if (value === first.value) return value;
    const score = scoresWith(value, input).find((name) => first!.scores.includes(name));
    if (score !== undefined) throw askForMode(`select reads ${describe(score)}, which is named as a score`);
    isCleared = true;
    return value;
  };
}

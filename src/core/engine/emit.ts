// When a statistic emits, if not for each input.
import {
  aPositiveInteger,
  aPositiveNumber,
  checkExclusive,
  checkOptions,
  isObject,
  typeError,
  within,
  type Rule,
} from '../checks/index.js';

/** What is used of an RxJS `SchedulerLike`. */
export interface Scheduler {
  now(): number;
  schedule(work: () => void, delay?: number): { unsubscribe(): void };
}

/** When to emit: for each input, only the last result, every so many inputs, or at most once in so many ms. */
export type Emit =
  'each' | 'last' | { readonly every: number } | { readonly interval: number; readonly scheduler?: Scheduler };

/** Timers fire at once when they are set for longer than this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const aScheduler: Rule = {
  expected: 'an RxJS scheduler',
  hasType: (value) => typeof Object(value).schedule === 'function' && typeof Object(value).now === 'function',
};

function checkPace(emit: Record<string, unknown>): void {
  checkOptions(emit, { every: aPositiveInteger, interval: aPositiveNumber, scheduler: aScheduler });
  checkExclusive(emit, 'every', 'interval', 'emit by the count of inputs or by time');
  checkExclusive(emit, 'every', 'scheduler', 'only an interval needs a scheduler');
  if (emit.every === undefined && emit.interval === undefined) {
    throw typeError('expected every or interval, got neither; give one, as in {every: 100}');
  }
}

export const anEmit: Rule = {
  expected: "'each', 'last', {every} or {interval}",
  hasType(value) {
    if (isObject(value)) within('emit', () => checkPace(value));
    return isObject(value) || typeof value === 'string';
  },
  inRange: (value: unknown) => isObject(value) || value === 'each' || value === 'last',
  hint: (value) => (typeof value === 'number' ? `say {every: ${value}} inputs, or {interval: ${value}} ms` : undefined),
};

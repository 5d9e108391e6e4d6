import { aFunction, checkValue, isPromise, within, type Rule } from '../src/core/checks/index.js';
import { Turns } from './plumbing/event-loop.js';
import { sharedRun, type RunOutput, type TrainingRun } from './plumbing/shared-run.js';

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> => Symbol.asyncIterator in Object(value);

const anIterable: Rule = {
  expected: 'an iterable or an async iterable',
  hasType: (value) => Symbol.iterator in Object(value) || isAsyncIterable(value),
  hint(value) {
    if (typeof value === 'number') return `for ${value} steps, pass Array(${value}).keys()`;
    if (typeof value === 'function') return 'if it is a generator function, call it';
    return isPromise(value) ? 'await it first' : undefined;
  },
};

/**
 * Runs `step(item, index)` for each item of a sync or async iterable, one at a time, awaiting it, and emits its
 * results. The event loop gets a turn about every 16 ms, so timers fire and pages stay alive.
 *
 * The run is **shared**, as training has side effects. It happens at most once, for all subscribers, and starts on a
 * later tick, so those that subscribe together see every result. At `stop()`, which `earlyStopping` calls, or when the
 * last subscriber leaves, no further step starts and the iterator is closed. Subscribers after that get only the end:
 * completion, or the error. For a fresh run at each subscription, as `retry` needs, wrap the call in `defer`.
 *
 * @example
 * ```ts
 * import { fromLoop } from 'rxjs-metrics';
 *
 * let weight = 8;
 * const loss$ = fromLoop(Array(3).keys(), () => {
 *   weight -= 0.25 * (2 * weight); // Gradient descent on weight².
 *   return weight ** 2;
 * });
 * loss$.subscribe(console.log); // → 16, 4, 1
 * ```
 */
export function fromLoop<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  step: (item: Item, index: number) => Result,
): TrainingRun<Awaited<Result>> {
  within('fromLoop', () => {
    checkValue('items', items, anIterable);
    checkValue('step', step, aFunction);
  });
  return sharedRun((output) => runLoop(items, step, output));
}

/** Sends each step's result to `output`, until the items end or it closes. No item is fetched ahead. */
export async function runLoop<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  step: (item: Item, index: number) => Result,
  output: RunOutput<Awaited<Result>>,
): Promise<void> {
  const turns = new Turns();
  let index = 0;
  if (isAsyncIterable(items)) {
    output.isIdle = true;
    for await (const item of items) {
      if (output.closed) return;
      output.isIdle = false;
      output.next(await step(item, index++));
      if (turns.isDue) await turns.give();
      if (output.closed) return;
      output.isIdle = true;
    }
    return;
  }
  // A synchronous loop makes no `await` that it does not need, which makes small steps over twice as fast.
  for (const item of items) {
    const result = step(item, index++);
    output.next((isPromise(result) ? await result : result) as Awaited<Result>);
    if (turns.isDue) await turns.give();
    if (output.closed) return;
  }
}

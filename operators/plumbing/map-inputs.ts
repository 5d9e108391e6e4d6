import { filter, Observable, tap, type Subscriber } from 'rxjs';
import { locate, within } from '../../src/core/checks/index.js';
import { ReachedRuns } from './shared-run.js';

/** How messages name one input of an operator. */
export const inputPlace = (call: string, index: number): string => `${call}: input ${index}`;

/** Gives the result for an input, or `undefined` for none. */
export type Step<T, Output> = (input: T, index: number) => Output | undefined;

/** A step, and what is to be done at the end. */
export interface Steps<T, Output> {
  readonly next: Step<T, Output>;
  /** Emits what is pending, before the stream completes or fails. */
  readonly flush?: () => void;
  /** Throws if the stream must not complete as it is. It is not asked where a run was stopped early. */
  readonly check?: () => void;
}

/**
 * The body of an operator that keeps state. `start` runs for each subscription and gives the step for each input. An
 * error of ours gets the call and the input's index in its message.
 */
export function mapInputs<T, Output>(
  call: string,
  source: Observable<T>,
  start: (subscriber: Subscriber<Output>) => Step<T, Output> | Steps<T, Output>,
): Observable<Output> {
  return new Observable<Output>((subscriber) => {
    const steps = start(subscriber);
    const { next, flush, check } = typeof steps === 'function' ? { next: steps } : steps;
    const runs = new ReachedRuns();

    // One `filter` that lets nothing pass takes half the time of `map` and `filter`, which shows in a mean of numbers.
    // Unlike a plain observer it ends with the subscriber, so an unsubscription stops even a synchronous source.
    function consume(input: T, index: number): input is never {
      let output: Output | undefined;
      try {
        output = next(input, index);
      } catch (error) {
        throw locate(error, inputPlace(call, index));
      }
      if (output !== undefined) subscriber.next(output);
      return false;
    }

    function complete(): void {
      flush?.();
      if (check && !runs.anyStopped) within(call, check);
    }
    runs.watch(() => source.pipe(filter(consume), tap({ error: flush, complete })).subscribe(subscriber));
  });
}

import { filter, Observable, type Subscriber } from 'rxjs';
import { locate } from '../src/checks/index.js';

/** How messages name one input of an operator. */
export const inputPlace = (call: string, index: number): string => `${call}: input ${index}`;

/**
 * The body of an operator that keeps state. `start` runs for each subscription and gives the step for each input. A
 * step that returns `undefined` emits nothing, and an error of ours gets the call and the input's index in its message.
 */
export function mapInputs<Input, Output>(
  call: string,
  source: Observable<Input>,
  start: (subscriber: Subscriber<Output>) => (input: Input, index: number) => Output | undefined,
): Observable<Output> {
  return new Observable<Output>((subscriber) => {
    const step = start(subscriber);
    // One `filter` that forwards the results itself costs a stage less than `map` and `filter`. Subscribing with
    // `subscriber` lets an unsubscription stop even a synchronous source.
    const forward = filter((input: Input, index): input is never => {
      let output: Output | undefined;
      try {
        output = step(input, index);
      } catch (error) {
        throw locate(error, inputPlace(call, index));
      }
      if (output !== undefined) subscriber.next(output);
      return false;
    });
    forward(source).subscribe(subscriber);
  });
}

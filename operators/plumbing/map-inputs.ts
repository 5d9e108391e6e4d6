import { Observable, Subscriber } from 'rxjs';
import { locate } from '../../src/core/checks/index.js';

/** How messages name one input of an operator. */
export const inputPlace = (call: string, index: number): string => `${call}: input ${index}`;

type Step<Input, Output> = (input: Input, index: number) => Output | undefined;

/**
 * What RxJS 7 builds its own operators on. `map` and `filter` would put three more calls before each step, which costs
 * more than a windowed mean does. It ends with its destination, so an unsubscription stops even a synchronous source.
 */
class StepSubscriber<Input, Output> extends Subscriber<Input> {
  private index = 0;

  constructor(
    private readonly call: string,
    private readonly step: Step<Input, Output>,
    destination: Subscriber<Output>,
  ) {
    super(destination);
  }

  override next(input: Input): void {
    if (this.isStopped) return;
    const { destination } = this;
    const index = this.index++;
    let output: Output | undefined;
    try {
      output = this.step(input, index);
    } catch (error) {
      return destination.error(locate(error, inputPlace(this.call, index)));
    }
    if (output !== undefined) destination.next(output);
  }
}

/**
 * The body of an operator that keeps state. `start` runs for each subscription and gives the step for each input. A
 * step that returns `undefined` emits nothing, and an error of ours gets the call and the input's index in its message.
 */
export function mapInputs<Input, Output>(
  call: string,
  source: Observable<Input>,
  start: (subscriber: Subscriber<Output>) => Step<Input, Output>,
): Observable<Output> {
  return new Observable<Output>((subscriber) => {
    source.subscribe(new StepSubscriber(call, start(subscriber), subscriber));
  });
}

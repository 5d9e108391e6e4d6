import { Observable, Subscription, type Observer, type Subscriber } from 'rxjs';
import { locate } from '../../src/core/checks/index.js';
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
 * An observer that is its own subscription, so that leaving stops even a synchronous source. Built from RxJS's
 * operators, a mean of numbers takes over half as long again.
 */
class StepObserver<T, Output> extends Subscription implements Observer<T> {
  readonly runs = new ReachedRuns();
  private readonly step: Step<T, Output>;
  private index = 0;

  constructor(
    private readonly call: string,
    private readonly steps: Steps<T, Output>,
    private readonly subscriber: Subscriber<Output>,
  ) {
    super();
    this.step = steps.next;
    subscriber.add(this);
  }

  next(input: T): void {
    if (this.closed) return;
    const index = this.index++;
    let output: Output | undefined;
    try {
      output = this.step(input, index);
    } catch (error) {
      return this.error(locate(error, inputPlace(this.call, index)));
    }
    if (output !== undefined) this.subscriber.next(output);
  }

  error(error: unknown): void {
    this.end(() => this.subscriber.error(error));
  }

  complete(): void {
    this.end(() => {
      if (!this.runs.anyStopped) this.steps.check?.();
      this.subscriber.complete();
    });
  }

  private end(notify: () => void): void {
    if (this.closed) return;
    try {
      this.steps.flush?.();
      notify();
    } catch (error) {
      this.subscriber.error(locate(error, this.call));
    }
  }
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
    const observer = new StepObserver(call, typeof steps === 'function' ? { next: steps } : steps, subscriber);
    observer.runs.watch(() => source.subscribe(observer));
  });
}

import { asyncScheduler, type Observable, type OperatorFunction } from 'rxjs';
import { within } from '../src/checks/index.js';
import type { Accumulator, Settings } from '../src/statistics/index.js';
import { mapInputs } from './map-inputs.js';

/**
 * The operator of a statistic. `prepare` runs at once, so that a bad option throws at the line that holds it. `create`
 * makes the state of each subscription, which a `resetOn` observable empties.
 */
export function accumulate<Checked extends Settings, Output>(
  call: string,
  prepare: () => Checked,
  create: (settings: Checked) => Accumulator<Output>,
): OperatorFunction<unknown, Output> {
  const checked = within(call, prepare);
  const { resetOn, resumeFrom, window: span } = checked;
  // RxJS's own clock is the wall clock, and virtual time in a marble test.
  const settings =
    typeof span === 'object' ? { ...checked, window: { ...span, clock: span.clock ?? asyncScheduler } } : checked;
  // Only resuming shows whether a checkpoint fits the other options.
  if (resumeFrom !== undefined) within(call, () => create(settings));

  return (source: Observable<unknown>) =>
    mapInputs(call, source, (subscriber) => {
      const accumulator = create(settings);
      if (typeof resetOn === 'object') {
        subscriber.add(
          resetOn.subscribe({ next: () => accumulator.reset(), error: (error) => subscriber.error(error) }),
        );
      }
      return (input, index) => accumulator.next(input, index);
    });
}

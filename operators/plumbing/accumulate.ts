import { asyncScheduler, Observable, tap, type OperatorFunction, type Subscriber } from 'rxjs';
import { within } from '../../src/core/checks/index.js';
import { Pacer, type Accumulator, type Engine, type Pace, type Settings } from '../../src/core/engine/index.js';
import { mapInputs } from './map-inputs.js';

/**
 * The operator of a statistic. `prepare` runs at once, so that a bad option throws at the line that holds it. `create`
 * makes the state of each subscription, which must be an `Engine` if the options include `emit`.
 */
export function accumulate<Checked extends Settings, Output>(
  call: string,
  prepare: () => Checked,
  create: (settings: Checked) => Accumulator<Output>,
): OperatorFunction<unknown, Output> {
  const checked = within(call, prepare);
  const { emit = 'each', resetOn, resumeFrom, groupBy } = checked;
  const pace = paceOf(emit);
  const settings = withClock(checked, pace.scheduler);
  // Only starting shows whether a checkpoint, or groups, fit the other options.
  if (resumeFrom !== undefined || groupBy !== undefined) within(call, () => create(settings));

  function followResets(subscriber: Subscriber<unknown>, reset: () => void, fail: (error: unknown) => void): void {
    if (typeof resetOn === 'object') subscriber.add(resetOn.subscribe({ next: reset, error: fail }));
  }

  const forEachInput = (source: Observable<unknown>): Observable<Output> =>
    mapInputs(call, source, (subscriber) => {
      const accumulator = create(settings);
      followResets(
        subscriber,
        () => accumulator.reset(),
        (error) => subscriber.error(error),
      );
      return (input, index) => accumulator.next(input, index);
    });

  const whenDue = (source: Observable<unknown>): Observable<Output> =>
    new Observable<Output>((subscriber) => {
      const engine = create(settings) as Engine<unknown, unknown, unknown>;
      const pacer = new Pacer(
        engine,
        pace,
        (output) => subscriber.next(output as Output),
        (error) => subscriber.error(error),
      );
      subscriber.add(() => pacer.stop());
      const feed = mapInputs<unknown, never>(call, source, (inner) => {
        followResets(
          inner,
          () => pacer.reset(),
          (error) => inner.error(error),
        );
        return (input, index) => void pacer.next(input, index);
      });
      const flush = (): void => pacer.flush();
      feed.pipe(tap({ error: flush, complete: flush })).subscribe(subscriber);
    });

  return emit === 'each' ? forEachInput : whenDue;
}

function paceOf(emit: NonNullable<Settings['emit']>): Pace {
  const given: Partial<Pace> = typeof emit === 'object' ? emit : {};
  return { ...given, scheduler: given.scheduler ?? asyncScheduler };
}

/** RxJS's own clock is the wall clock, and virtual time in a marble test. */
function withClock<Checked extends Settings>(settings: Checked, clock: Pace['scheduler']): Checked {
  const { window, decay } = settings;
  if (typeof window === 'object') return { ...settings, window: { ...window, clock: window.clock ?? clock } };
  return typeof decay === 'object' ? { ...settings, decay: { ...decay, clock: decay.clock ?? clock } } : settings;
}

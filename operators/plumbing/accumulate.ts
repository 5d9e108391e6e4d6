import { asyncScheduler, type OperatorFunction, type Subscriber } from 'rxjs';
import { within } from '../../src/core/checks/index.js';
import type { Engine, Scheduler, Settings } from '../../src/core/engine/index.js';
import { mapInputs, type Steps } from './map-inputs.js';
import { noteSelected } from './shared-run.js';
import { Throttle } from './throttle.js';

type AnyEngine = Pick<
  Engine<unknown, unknown, unknown>,
  'next' | 'add' | 'output' | 'reset' | 'beforeReset' | 'expire' | 'isDraining' | 'checkSelections'
>;

/** An engine, and the step that feeds it where every input gets a result. */
export interface Accumulator {
  readonly engine: AnyEngine;
  next(input: unknown, index: number): unknown;
  /** Of one whose `next` holds some results back. */
  readonly backlog?: Backlog;
}

/** Results that are held back until a time, or the end. */
interface Backlog {
  /** The ms until `takeAll` is due, which must come before the next input. Infinite while time makes nothing due. */
  readonly timeLeft: number;
  /** Gives a result if anything waits. */
  takeAll(): unknown;
}

type PacedSteps = Steps<unknown, unknown> & { readonly afterReset?: () => void };

/** `emit` with what it leaves open filled in. */
interface Pace {
  readonly every?: number;
  readonly interval?: number;
  readonly scheduler: Scheduler;
}

/**
 * The operator of a statistic. `prepare` runs at once, so that a bad option throws at the line that holds it. `create`
 * makes the state of each subscription.
 */
export function accumulate<Checked extends Settings>(
  call: string,
  prepare: () => Checked,
  create: (settings: Checked) => AnyEngine | Accumulator,
): OperatorFunction<unknown, never> {
  const checked = within(call, prepare);
  const { emit = 'each', resetOn, resumeFrom, groupBy } = checked;
  const given: Partial<Pace> = typeof emit === 'object' ? emit : {};
  const pace = { ...given, scheduler: given.scheduler ?? asyncScheduler };
  const settings = withClock(checked, pace.scheduler);
  // Only starting shows whether a checkpoint, or groups, fit the other options.
  if (resumeFrom !== undefined || groupBy !== undefined) within(call, () => create(settings));

  function start(subscriber: Subscriber<unknown>): Steps<unknown, unknown> {
    if (typeof settings.select === 'string') noteSelected(settings.select);
    const state = create(settings);
    const engine = 'engine' in state ? state.engine : state;
    const steps = emit === 'each' ? atEachInput(state, pace, subscriber) : whenDue(engine, pace, subscriber);

    function reset(): void {
      engine.beforeReset?.();
      engine.reset();
      steps.afterReset?.();
    }
    function fail(error: unknown): void {
      steps.flush?.();
      subscriber.error(error);
    }
    if (typeof resetOn === 'object') subscriber.add(resetOn.subscribe({ next: reset, error: fail }));
    return { ...steps, check: () => engine.checkSelections() };
  }
  // Each operator's own signatures say what it emits.
  return ((source) => mapInputs(call, source, start)) as OperatorFunction<unknown, never>;
}

/** Gives each input to the step. A timer sees to a backlog that comes before a pause. */
function atEachInput(state: Omit<Accumulator, 'engine'>, pace: Pace, subscriber: Subscriber<unknown>): PacedSteps {
  if (state.backlog === undefined) return { next: (input, index) => state.next(input, index) };
  const { backlog } = state;
  const timer = new Throttle(0, pace.scheduler, orFail(keepTime, subscriber));
  subscriber.add(timer);

  function flush(): void {
    const output = backlog.takeAll();
    if (output !== undefined) subscriber.next(output);
  }

  function keepTime(): void {
    const { timeLeft } = backlog;
    if (timeLeft <= 0) flush();
    else if (timeLeft < Infinity) timer.requestIn(timeLeft);
  }

  function next(input: unknown, index: number): unknown {
    // Timers cannot fire in a synchronous loop, and this input may push older ones out.
    keepTime();
    const output = state.next(input, index);
    if (backlog.timeLeft < Infinity) timer.requestIn(backlog.timeLeft);
    return output;
  }

  return { next, flush };
}

/** What a timer throws would be uncaught. */
const orFail = (work: () => void, subscriber: Subscriber<unknown>) => (): void => {
  try {
    work();
  } catch (error) {
    subscriber.error(error);
  }
};

/** Feeds an engine, and asks it for a result only when one is due. */
function whenDue(engine: AnyEngine, pace: Pace, subscriber: Subscriber<unknown>): PacedSteps {
  const { every = Infinity, interval, scheduler } = pace;
  const throttle =
    interval === undefined ? undefined : new Throttle(interval, scheduler, orFail(emitOnTime, subscriber));
  subscriber.add(throttle);
  /** The inputs since the last result. */
  let pending = 0;
  let latestIndex = 0;
  /** The result from before a reset. It waits until the reset is over, as its subscriber may send another input. */
  const ended: unknown[] = [];

  function take(): unknown {
    pending = 0;
    if (throttle) engine.expire();
    const output = engine.output(latestIndex);
    // A window drains with no input, and a merge must still see each result as newer.
    latestIndex += 1;
    if (throttle && engine.isDraining) throttle.requestIn(interval!);
    return output;
  }

  function send(output: unknown): void {
    if (output !== undefined) subscriber.next(output);
  }

  function emitOnTime(): void {
    if (pending > 0 || engine.isDraining) send(take());
  }

  function flush(): void {
    send(ended.pop());
    if (pending > 0) send(take());
  }

  function next(input: unknown, index: number): undefined {
    const isMeasured = engine.add(input);
    if (isMeasured) {
      latestIndex = Math.max(latestIndex, index);
      pending += 1;
    }
    send(ended.pop());
    if (!isMeasured || pending === 0) return;
    if (throttle) throttle.request();
    else if (pending >= every) send(take());
  }

  engine.beforeReset = () => {
    if (pending > 0) ended.push(take());
  };
  return { next, flush, afterReset: () => send(ended.pop()) };
}

/** RxJS's own clock is the wall clock, and virtual time in a marble test. */
function withClock<Checked extends Settings>(settings: Checked, clock: Scheduler): Checked {
  const { window, decay } = settings;
  if (typeof window === 'object') return { ...settings, window: { ...window, clock: window.clock ?? clock } };
  return typeof decay === 'object' ? { ...settings, decay: { ...decay, clock: decay.clock ?? clock } } : settings;
}

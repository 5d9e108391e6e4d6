// The options by which the past is forgotten: windows and decay.
import {
  aPositiveInteger,
  aPositiveNumber,
  checkOptions,
  describe,
  isObject,
  typeError,
  within,
  type Rule,
  type Rules,
} from '../checks/index.js';
import type { Timing } from './snapshot.js';

/** An RxJS `TimestampProvider`. */
export interface Clock {
  now(): number;
}

/** The inputs that arrived less than `duration` ms ago, by `clock` (an RxJS `TimestampProvider`; by default the wall clock). */
export interface TimeWindow {
  readonly duration: number;
  readonly clock?: Clock;
  /** With this too, whichever window is shorter. */
  readonly samples?: number;
  /** Neighbouring inputs share a summary and leave together. The window covers up to 1 + 1 / `buckets` of its length. */
  readonly buckets?: number;
}

/** The fewest latest inputs that hold at least `samples` samples, masked or not. */
export interface SampleWindow extends Partial<TimeWindow> {
  readonly samples: number;
}

/** The last `n` inputs, or those of a span of time or of a number of samples. */
export type Window = number | TimeWindow | SampleWindow;

/** Weights halve with each `halfLife` ms that passes by `clock`, by default the wall clock. */
export interface TimeDecay {
  readonly halfLife: number;
  readonly clock?: Clock;
}

/** A factor in [0, 1) for the earlier weights at each input that brings a sample, or a half-life. */
export type Decay = number | TimeDecay;

/** How the past is forgotten. */
export interface ForgettingOptions {
  /** A skipped or masked input still takes its place in the window. */
  readonly window?: Window;
  /** In [0, 1): earlier weights are multiplied by it at each input that brings a sample. Or `{halfLife}`. Not with `window`. */
  readonly decay?: Decay;
}

const aClock: Rule = {
  expected: 'an object with now()',
  hasType: (clock) => typeof (clock as Clock | undefined)?.now === 'function',
};

function checkWindow(window: Partial<TimeWindow>): void {
  const rules: Rules<TimeWindow> = {
    duration: aPositiveNumber,
    clock: aClock,
    samples: aPositiveInteger,
    buckets: aPositiveInteger,
  };
  checkOptions(window, rules);
  if (window.duration === undefined && window.samples === undefined) {
    throw typeError('expected a duration or samples, got neither; give one, as in {duration: 60_000}');
  }
  if (window.clock !== undefined && window.duration === undefined) {
    throw typeError('expected a duration, as a clock is set, got none; add one, or leave the clock out');
  }
}

export const aWindow: Rule = {
  expected: 'a positive integer, {duration} or {samples}',
  hasType(value) {
    if (isObject(value)) within('window', () => checkWindow(value));
    return isObject(value) || typeof value === 'number';
  },
  inRange: (value: Window) => isObject(value) || aPositiveInteger.inRange!(value as never),
  hint(value) {
    if (value === Infinity) return 'for all inputs use scanMoments() with no window';
    return typeof value === 'number' && value > 0 && value < 1 ? `to decay use smoothedMean(${value})` : undefined;
  },
};

export const aDecay: Rule = {
  expected: 'in [0, 1), or {halfLife}',
  hasType(value) {
    const rules: Rules<TimeDecay> = { halfLife: aPositiveNumber, clock: aClock };
    if (isObject(value)) within('decay', () => checkOptions(value, rules, ['halfLife']));
    return isObject(value) || typeof value === 'number';
  },
  inRange: (value: Decay) => typeof value === 'object' || (value >= 0 && value < 1),
  hint: (value) =>
    Number.isInteger(value) && (value as number) > 1
      ? `for the last ${value} inputs use a window, as in windowedMean(${value})`
      : undefined,
};

export const forgettingRules: Rules<ForgettingOptions> = { window: aWindow, decay: aDecay };

export const durationOf = (window: Window | undefined): number | undefined =>
  typeof window === 'object' ? window.duration : undefined;

/** The clock that these options need, if any. */
export function clockFor({ window, decay }: ForgettingOptions): Clock | undefined {
  if (typeof decay === 'object') return steady(decay.clock ?? Date);
  return durationOf(window) === undefined ? undefined : steady((window as TimeWindow).clock ?? Date);
}

/** What the snapshots of these options say of them, if they forget at all. */
export function timingOf({ window, decay }: ForgettingOptions): Timing | undefined {
  if (window === undefined && decay === undefined) return undefined;
  return {
    forgets: true,
    halfLife: typeof decay === 'object' ? decay.halfLife : undefined,
    duration: durationOf(window),
  };
}

/** Time never runs backwards: a clock that steps back stands still until it has caught up. */
function steady(clock: Clock): Clock {
  let latest = -Infinity;
  return {
    now() {
      const reading = clock.now();
      if (reading > latest) latest = reading;
      if (Number.isFinite(latest)) return latest;
      throw typeError(`expected clock.now() to give a time in ms, got ${describe(reading)}`);
    },
  };
}

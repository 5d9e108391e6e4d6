import type { Reading } from './statistic.js';

/** The summary of a snapshot, which whoever gets it may keep. */
export interface Part<State> {
  readonly summary: State;
  readonly features: number;
  readonly samples: number;
  readonly asOf: number | undefined;
}

/** What is kept of the inputs so far: all of them, all of them decayed, or those in a window. Nothing here can fail. */
export interface Retention<State, Data> {
  /** It is only read, and only until the next change. `undefined` while nothing is kept. */
  readonly total: State | undefined;
  readonly isEmpty: boolean;
  /** Under a half-life or in a time window, the time at which the total holds. */
  readonly asOf?: number;
  add(reading: Reading<Data>, now: number): void;
  /** A hot path for a finite number of weight 1, where the statistic has one. */
  addNumber(value: number, now: number): void;
  /** Takes a snapshot as one input. Only an engine that is given snapshots needs it. */
  merge?(part: Part<State>, now: number): void;
  /** Drops what has become too old, and tells whether there was any. Only a window needs it. */
  expire?(now: number): boolean;
}

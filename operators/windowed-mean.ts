import type { Observable, OperatorFunction } from 'rxjs';
import { checkValue } from '../src/core/checks/index.js';
import {
  aWindow,
  meanRules,
  readSettings,
  type MeanOptions,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type InGroup,
  type Selecting,
  type Settings,
  type Window,
  type WithoutCallbacks,
} from '../src/core/engine/index.js';
import { startWindowedMean } from '../src/statistics/index.js';
import type { AxisChoice, FiguresOf, Input } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/**
 * Emits the mean of the last `window` inputs, or of those in a span of time or of samples, from the first input on.
 *
 * ```text
 * source           --1--3--8--2--|
 * windowedMean(2)  --1--2--5.5-5-|
 * ```
 *
 * Tensors go element by element, and records key by key: only the keys that came are emitted. A spike, a NaN or an
 * Infinity leaves no trace once it is out of the window, and a window with no sample gives NaN. The cost of an input
 * does not depend on the window's size.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { windowedMean } from 'rxjs-metrics';
 *
 * of(1, 3, 8, 2).pipe(windowedMean(2)).subscribe(console.log); // → 1, 2, 5.5, 5
 * ```
 */
export function windowedMean<const Axis extends AxisChoice = undefined>(
  window: Window,
  options?: MeanOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<FiguresOf<T, Axis>>;
/** Emits the mean over the window of what `select` picks from each input. */
export function windowedMean<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  window: Window,
  options: MeanOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<Selected, Group>, Axis>>>;
/** Emits the mean of the window, with weights, masks, groups or resets that depend on the input. */
export function windowedMean<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  window: Window,
  options: MeanOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<T, Group>, Axis>>>;
export function windowedMean(window: Window, options?: unknown): OperatorFunction<never, unknown> {
  function prepare(): Settings {
    checkValue('window', window, aWindow);
    return { ...readSettings(options, meanRules), window };
  }
  return accumulate('windowedMean', prepare, startWindowedMean);
}

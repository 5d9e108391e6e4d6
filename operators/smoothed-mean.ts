import type { Observable, OperatorFunction } from 'rxjs';
import { checkValue } from '../src/core/checks/index.js';
import {
  aDecay,
  meanRules,
  readSettings,
  type Decay,
  type MeanOptions,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type InGroup,
  type Selecting,
  type Settings,
  type WithoutCallbacks,
} from '../src/core/engine/index.js';
import { startSmoothedMean } from '../src/statistics/index.js';
import type { AxisChoice, FiguresOf, Input } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/**
 * Emits the debiased exponential mean, as TensorBoard draws it: at each input the earlier weights are multiplied by
 * `decay`, in [0, 1). With `{halfLife}` they halve in that many ms. There is no made-up starting value, and constant
 * input gives exactly that constant.
 *
 * Tensors go element by element, and records key by key. A NaN or an Infinity never enters the mean: by default it is
 * emitted for its own step, and with `nonFinite: 'skip'` the mean so far is.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { smoothedMean } from 'rxjs-metrics';
 *
 * of(2, NaN, 8).pipe(smoothedMean(0.5)).subscribe(console.log); // → 2, NaN, 6
 * ```
 */
export function smoothedMean<const Axis extends AxisChoice = undefined>(
  decay: Decay,
  options?: MeanOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<FiguresOf<T, Axis>>;
/** Emits the exponential mean of what `select` picks from each input. */
export function smoothedMean<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  decay: Decay,
  options: MeanOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<Selected, Group>, Axis>>>;
/** Emits the exponential mean, with weights, masks, groups or resets that depend on the input. */
export function smoothedMean<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  decay: Decay,
  options: MeanOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<T, Group>, Axis>>>;
export function smoothedMean(decay: Decay, options?: unknown): OperatorFunction<never, unknown> {
  function prepare(): Settings {
    checkValue('decay', decay, aDecay);
    return { ...readSettings(options, meanRules), decay };
  }
  return accumulate('smoothedMean', prepare, startSmoothedMean);
}

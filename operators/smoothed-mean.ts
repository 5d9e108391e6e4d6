import type { Observable, OperatorFunction } from 'rxjs';
import { checkValue } from '../src/checks/index.js';
import {
  aDecay,
  meanRules,
  readSettings,
  RunningMean,
  SmoothedChannel,
  type MeanOptions,
  type Selecting,
  type Settings,
  type WithoutCallbacks,
} from '../src/statistics/index.js';
import type { AxisChoice, FiguresOf, Input } from '../src/tensor/index.js';
import { accumulate } from './accumulate.js';

/**
 * Emits the debiased exponential mean, as TensorBoard draws it: at each input the earlier weights are multiplied by
 * `decay`, in [0, 1). There is no made-up starting value, and constant input gives exactly that constant.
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
  decay: number,
  options?: MeanOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<FiguresOf<T, Axis>>;
/** Emits the exponential mean of what `select` picks from each input. */
export function smoothedMean<T, Selected extends Input<Selected>, const Axis extends AxisChoice = undefined>(
  decay: number,
  options: MeanOptions<T, Axis> & Selecting<T, Selected>,
): OperatorFunction<T, FiguresOf<Selected, Axis>>;
/** Emits the exponential mean, with weights, masks or resets that depend on the input. */
export function smoothedMean<T extends Input<T>, const Axis extends AxisChoice = undefined>(
  decay: number,
  options: MeanOptions<T, Axis>,
): OperatorFunction<T, FiguresOf<T, Axis>>;
export function smoothedMean(decay: number, options?: unknown): OperatorFunction<never, unknown> {
  function prepare(): Settings {
    checkValue('decay', decay, aDecay);
    return { ...readSettings(options, meanRules), decay };
  }
  return accumulate('smoothedMean', prepare, (settings) => new RunningMean(SmoothedChannel, settings));
}

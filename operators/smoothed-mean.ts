import { checkValue } from '../src/core/checks/index.js';
import { aDecay, type Decay } from '../src/core/engine/index.js';
import { readMeanSettings, startSmoothedMean, type MeanSettings } from '../src/statistics/index.js';
import { accumulate } from './plumbing/accumulate.js';
import type { MeanOperator } from './plumbing/signatures.js';

/**
 * Emits the debiased exponential mean, as TensorBoard draws it: at each input the earlier weights are multiplied by
 * `decay`, in [0, 1). With `{halfLife}` they halve in that many ms. There is no made-up starting value, and constant
 * input gives exactly that constant.
 *
 * Tensors go element by element, and records key by key. A NaN or an Infinity never enters the mean: by default it is
 * emitted for its own step, and with `nonFinite: 'skip'` the mean so far is. With `reuseOutput`, each tensor that is
 * emitted overwrites the one before.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { smoothedMean } from 'rxjs-metrics';
 *
 * of(2, NaN, 8).pipe(smoothedMean(0.5)).subscribe(console.log); // → 2, NaN, 6
 * ```
 */
export const smoothedMean: MeanOperator<Decay> = (decay: Decay, options?: unknown) => {
  function prepare(): MeanSettings {
    checkValue('decay', decay, aDecay);
    return { ...readMeanSettings(options), decay };
  }
  return accumulate('smoothedMean', prepare, startSmoothedMean);
};

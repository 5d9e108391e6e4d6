import { checkValue } from '../src/core/checks/index.js';
import { aWindow, type Window } from '../src/core/engine/index.js';
import { readMeanSettings, startWindowedMean, type MeanSettings } from '../src/statistics/index.js';
import { accumulate } from './plumbing/accumulate.js';
import type { MeanOperator } from './plumbing/signatures.js';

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
 * does not depend on the window's size. With `reuseOutput`, each tensor that is emitted overwrites the one before.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { windowedMean } from 'rxjs-metrics';
 *
 * of(1, 3, 8, 2).pipe(windowedMean(2)).subscribe(console.log); // → 1, 2, 5.5, 5
 * ```
 */
export const windowedMean: MeanOperator<Window> = (window: Window, options?: unknown) => {
  function prepare(): MeanSettings {
    checkValue('window', window, aWindow);
    return { ...readMeanSettings(options), window };
  }
  return accumulate('windowedMean', prepare, startWindowedMean);
};

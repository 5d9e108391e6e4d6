import type { OperatorFunction } from 'rxjs';
import { aNonNegativeNumber, aPositiveInteger, checkOptions, within, type Rules } from '../src/core/checks/index.js';
import { SpikeDetector, type Spike } from '../src/training/index.js';
import { aSelect, type NameIn } from '../src/core/engine/index.js';
import { mapNumbers, type ScalarInput } from './plumbing/map-numbers.js';

/** The options of {@link detectSpikes}. */
export interface SpikeOptions<T = ScalarInput> {
  /** How many finite values before it each value is compared with. Default 50. */
  readonly window?: number;
  /** In standard deviations. Default 4. */
  readonly threshold?: number;
  /** What to watch: a metric's name, or a function. An input for which it gives `null` or `undefined` is passed over. */
  readonly select?: NameIn<T> | ((input: T) => ScalarInput);
}

const spikeRules = (): Rules<SpikeOptions> => ({
  window: aPositiveInteger,
  threshold: aNonNegativeNumber,
  select: aSelect,
});

/**
 * Emits each value that is not finite, or lies over `threshold` standard deviations above or below the mean of the
 * `window` values before it. No finite value is reported until the window is full.
 *
 * A finite spike enters the window, and NaN and ±Infinity never do. The standard deviation is the population one; that
 * of a constant window is the rounding of its values, so after one any real change is a spike, in any unit.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { detectSpikes } from 'rxjs-metrics';
 *
 * of(1, 3, 9, NaN)
 *   .pipe(detectSpikes({ window: 2 }))
 *   .subscribe(({ index, score }) => console.log(index, score)); // → 2 7, 3 NaN
 * ```
 */
export function detectSpikes<T>(
  options: SpikeOptions<T> & Required<Pick<SpikeOptions<T>, 'select'>>,
): OperatorFunction<T, Spike>;
export function detectSpikes(options?: SpikeOptions): OperatorFunction<ScalarInput, Spike>;
export function detectSpikes<T>(options: SpikeOptions<T> = {}): OperatorFunction<T, Spike> {
  within('detectSpikes', () => checkOptions(options, spikeRules()));
  const { window: size = 50, threshold = 4, select } = options;
  return (source) =>
    mapNumbers('detectSpikes', source, select, () => {
      const detector = new SpikeDetector(size, threshold);
      return (value, index) => detector.add(value, index);
    });
}

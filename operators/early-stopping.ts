import { takeWhile, type OperatorFunction } from 'rxjs';
import {
  aFunction,
  aNonNegativeNumber,
  aPositiveInteger,
  checkOptions,
  oneOf,
  within,
  type Rules,
} from '../src/core/checks/index.js';
import { Patience, type StoppingRule, type StoppingState } from '../src/training/index.js';
import { mapNumbers, type ScalarInput } from './plumbing/map-numbers.js';

/** The options of {@link earlyStopping}. */
export interface StoppingOptions<Input = ScalarInput> extends StoppingRule {
  /** What to watch. An input for which it gives `null` or `undefined` emits nothing and uses no patience. */
  readonly select?: (input: Input) => ScalarInput;
}

const stoppingRules = (): Rules<StoppingOptions> => ({
  patience: aPositiveInteger,
  minDelta: aNonNegativeNumber,
  mode: oneOf('min', 'max'),
  select: aFunction,
});

/**
 * Emits the best value so far for each value, and completes after `patience` values in a row bring no improvement.
 * That unsubscribes from the source, which stops a run of `fromLoop` or `fromFit` if nothing else is subscribed.
 *
 * NaN never improves, and neither does the worst infinity. A value equal to the best is no improvement.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { earlyStopping } from 'rxjs-metrics';
 *
 * of(5, 3, 4, 4, 1)
 *   .pipe(earlyStopping({ patience: 2 }))
 *   .subscribe(({ best, stopped }) => console.log(best, stopped)); // → 5 false, 3 false, 3 false, 3 true
 * ```
 */
export function earlyStopping<Input>(
  options: StoppingOptions<Input> & Required<Pick<StoppingOptions<Input>, 'select'>>,
): OperatorFunction<Input, StoppingState>;
export function earlyStopping(options: StoppingOptions): OperatorFunction<ScalarInput, StoppingState>;
export function earlyStopping<Input>(options: StoppingOptions<Input>): OperatorFunction<Input, StoppingState> {
  within('earlyStopping', () => checkOptions(options, stoppingRules(), ['patience']));
  const { select, ...rule } = options;
  return (source) =>
    mapNumbers('earlyStopping', source, select, () => {
      const patience = new Patience(rule);
      return (value, index) => patience.add(value, index);
    }).pipe(takeWhile(({ stopped }) => !stopped, true));
}

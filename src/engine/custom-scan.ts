import { aFunction, checkOptions, typeError, within } from '../checks/index.js';
import { Memory } from './memory.js';
import {
  aReset,
  forgettingRules,
  readSettings,
  type ForgettingOptions,
  type MeanOptions,
  type Settings,
} from './options.js';
import { ResetKey } from './reset-key.js';
import type { Accumulator } from './scan.js';

/** A statistic of your own, as a summary that can be merged. None of the three may change its arguments. */
export interface CustomStatistic<Measured, State> {
  /** The summary of one input. It must not keep memory that the source reuses. */
  readonly of: (input: Measured) => State;
  /** Must be associative; it need not be commutative. */
  readonly merge: (older: State, newer: State) => State;
  /** The summary with every weight multiplied by `factor`. Only `decay` needs it. */
  readonly scale?: (summary: State, factor: number) => State;
}

/** The options of `scanStats`. */
export type CustomScanOptions<T> = ForgettingOptions & Pick<MeanOptions<T>, 'resetOn'>;

/** Checks the arguments of `scanStats`. */
export function readCustomSettings(statistic: CustomStatistic<never, unknown>, options: unknown): Settings {
  // A statistic may be an instance, or carry more than these.
  const methods = { of: statistic?.of, merge: statistic?.merge, scale: statistic?.scale };
  within('statistic', () =>
    checkOptions(methods, { of: aFunction, merge: aFunction, scale: aFunction }, ['of', 'merge']),
  );
  const settings = readSettings(options, { select: aFunction, ...forgettingRules, resetOn: aReset });
  if (settings.decay !== undefined && methods.scale === undefined) {
    throw typeError(
      'expected a statistic with scale(summary, factor), as decay is set, got none; add it or use a window',
    );
  }
  return settings;
}

/** One run of a user's statistic. */
export class CustomScan<State> implements Accumulator<State> {
  private readonly resetKey: ResetKey | undefined;
  private readonly memory: Memory<State>;

  constructor(
    private readonly statistic: CustomStatistic<unknown, State>,
    private readonly settings: Settings,
  ) {
    this.resetKey = ResetKey.for(settings.resetOn);
    this.memory = new Memory<State>(
      (older, newer) => statistic.merge(older, newer),
      (older, _, decay) => statistic.scale!(older, decay),
      settings,
    );
  }

  next(input: unknown): State | undefined {
    if (input === null || input === undefined) return undefined;
    if (this.resetKey?.changes(input)) this.reset();
    const { select } = this.settings;
    const value = select === undefined ? input : select(input);
    return value === null || value === undefined ? undefined : this.memory.push(this.statistic.of(value));
  }

  reset(): void {
    this.memory.reset();
  }
}

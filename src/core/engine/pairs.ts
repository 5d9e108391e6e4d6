// Inputs that hold a model's predictions beside their targets.
import { describe, isObject, typeError, within, type Rules } from '../checks/index.js';
import { featureNamesOf, selectFeatures, type Absent } from '../tensor/index.js';
import type { ForgettingOptions } from './forgetting.js';
import { aCallback, scanRules, without, type MeasuringOptions, type RunOptions, type Settings } from './options.js';
import { NO_SAMPLES, Selection } from './selection.js';

export interface Pair {
  readonly predictions: unknown;
  readonly targets: unknown;
}

/** An input that has at least one half of a pair under its usual name. */
export type PairInput<Half> = { readonly predictions: Half | Absent } | { readonly targets: Half | Absent } | Absent;

/** The options of every evaluation. `weight` and `mask` are for each sample. */
export interface PairOptions<T, Predictions, Targets>
  extends Omit<MeasuringOptions<T>, 'featureAxis'>, ForgettingOptions, RunOptions {
  /** By default `input.predictions`. */
  readonly predictions?: (input: T) => Predictions | Absent;
  /** By default `input.targets`. */
  readonly targets?: (input: T) => Targets | Absent;
}

type Pickers = Pick<PairOptions<unknown, unknown, unknown>, keyof Pair>;

export const pairRules = (): Rules<Pickers> => ({
  predictions: aCallback,
  targets: aCallback,
  ...without(scanRules, 'select'),
});

function pick(input: unknown, name: keyof Pair, pickers: Pickers): unknown {
  const picker = pickers[name];
  if (picker !== undefined) return picker(input);
  if (isObject(input) && name in input) return input[name];
  throw typeError(
    `expected an input with "${name}", got ${describe(input)}; say where they are, as with ${name}: (input) => input.ys`,
  );
}

/**
 * Named halves with their columns in the order of `names`. Targets that share no name with the predictions, as `price`
 * beside `predicted_price`, go by position.
 */
export function alignPair(names: readonly string[] | undefined, pair: Pair): Pair {
  if (names === undefined) return pair;
  const predicted = new Set(featureNamesOf(pair.predictions));
  const isApart = predicted.size > 0 && !featureNamesOf(pair.targets)?.some((name) => predicted.has(name));
  return {
    predictions: within('predictions', () => selectFeatures(pair.predictions, names)),
    targets: isApart ? pair.targets : within('targets', () => selectFeatures(pair.targets, names)),
  };
}

const isAbsent = (value: unknown): boolean => value === undefined || value === null;
const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

/** Settings that select the pair. An input that lacks one half, or whose halves are both `[]`, emits nothing. */
export function selectingPairs<Checked extends Settings>(settings: Checked & Pickers): Checked {
  function select(input: unknown): Pair | typeof NO_SAMPLES | undefined {
    const predictions = pick(input, 'predictions', settings);
    const targets = pick(input, 'targets', settings);
    if (isAbsent(predictions) || isAbsent(targets)) return undefined;
    return isEmptyList(predictions) && isEmptyList(targets) ? NO_SAMPLES : { predictions, targets };
  }
  return { ...settings, startSelector: () => new Selection('predictions and targets', select) };
}

import {
  aBoolean,
  aListOfNames,
  aNonNegativeNumber,
  checkExclusive,
  numberRule,
  oneOf,
  type Rules,
} from '../core/checks/index.js';
import { aFeatureAxis, type FeatureAxisOption } from '../core/tensor/index.js';

/** The element type of a scaled tensor. */
export type ScaledDtype = 'float32' | 'float64';

/** The options of every scaler. */
export interface ScalerOptions<Keys extends string = string, Dtype = ScaledDtype> {
  /** The fields of a record to scale; by default those that have statistics. The others pass through as they are. */
  readonly keys?: readonly Keys[];
  /** The axes of the data that hold the features, where they differ from the statistics': NHWC values on NCHW data. */
  readonly featureAxis?: FeatureAxisOption;
  /** The input is first multiplied by it: 1 / 255 for bytes, with statistics of values in [0, 1]. By default the statistics' own, or 1. */
  readonly inputScale?: number;
  /** Results are held to ±`clip`. Reverting cannot undo that. */
  readonly clip?: number;
  /** By default float32 for float32, float16 and 8- or 16-bit input, otherwise float64. */
  readonly dtype?: Dtype;
  /** Write every result to one buffer, which the next overwrites. Off by default. */
  readonly reuseOutput?: boolean;
}

/** The options of standardizing. By default a constant feature (`std ≤ 2⁻⁵⁰·|mean|`) is divided by 1. */
export interface StandardScalerOptions<Keys extends string = string, Dtype = ScaledDtype> extends ScalerOptions<
  Keys,
  Dtype
> {
  /** With `false` the mean is not subtracted. */
  readonly center?: boolean;
  /** A floor for the std, in place of the rule for constants. */
  readonly minStd?: number;
  /** Added to the variance, in place of the rule for constants. */
  readonly epsilon?: number;
}

export const scalerRules: Rules<ScalerOptions> = {
  keys: aListOfNames,
  featureAxis: aFeatureAxis,
  inputScale: /* @__PURE__ */ numberRule(
    'a finite number other than 0',
    (value) => Number.isFinite(value) && value !== 0,
  ),
  clip: /* @__PURE__ */ numberRule('a number above 0', (value) => value > 0),
  dtype: /* @__PURE__ */ oneOf('float32', 'float64'),
  reuseOutput: aBoolean,
};

export const standardRules: Rules<StandardScalerOptions> = {
  ...scalerRules,
  center: aBoolean,
  minStd: aNonNegativeNumber,
  epsilon: aNonNegativeNumber,
};

export function checkRuleForConstants(options: StandardScalerOptions): void {
  checkExclusive(options, 'minStd', 'epsilon', 'choose one rule for constant features');
}

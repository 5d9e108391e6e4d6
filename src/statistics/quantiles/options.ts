import { aPositiveInteger, numberRule, type Rules } from '../../core/checks/index.js';
import type { Accuracy } from './summarizer.js';
import type { SketchOptions } from './types.js';

export const sketchRules: Rules<SketchOptions> = {
  relativeError: /* @__PURE__ */ numberRule('in [1e-6, 1)', (error) => error >= 1e-6 && error < 1),
  maxBins: aPositiveInteger,
};

export function accuracyOf({ relativeError = 0.01, maxBins }: SketchOptions): Accuracy {
  return { relativeError, maxBins: maxBins ?? Math.round(40 / relativeError) };
}

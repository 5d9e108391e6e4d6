import { effectiveCountsOf, shapeOfCounts } from '../../core/engine/index.js';
import { binAtShare, flatQuantiles, intervalsOf, type QuantileSource } from '../ranks/index.js';
import { rankBelow } from './binomial.js';
import type { Estimates } from './estimates.js';

/** Two order statistics, as SciPy's `quantile_test` picks them, each taken at the outer edge of its bin. */
export function estimateQuantiles(stats: QuantileSource, quantile: number, level: number): Estimates {
  const [values] = flatQuantiles(stats, [quantile]);
  const sizes = effectiveCountsOf(stats);
  const binsOf = intervalsOf(stats);
  const tail = (1 - level) / 2;
  return {
    shape: shapeOfCounts(stats),
    values,
    intervalOf(feature) {
      const { lows, highs, weights } = binsOf(feature);
      const size = Math.floor(sizes[feature] + 1e-6);
      const fromBottom = rankBelow(quantile, size, tail);
      const fromTop = rankBelow(1 - quantile, size, tail);
      return [
        fromBottom === 0 ? -Infinity : lows[binAtShare(weights, fromBottom / size)],
        fromTop === 0 ? Infinity : highs[binAtShare(weights, (size + 1 - fromTop) / size)],
      ];
    },
  };
}

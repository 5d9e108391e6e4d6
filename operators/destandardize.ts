import { scaleBy, type ScalingOperator } from './plumbing/scale-by.js';

/**
 * Emits `y · std + mean`: the inverse of `standardize` with the same statistics and options, which turns predictions
 * back into the units of the labels. It cannot undo `clip`. The statistics may be final or live, as there.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { destandardize, momentsFrom } from 'rxjs-metrics';
 *
 * of(0, 1.5).pipe(destandardize(momentsFrom({ mean: 100, std: 10 }))).subscribe(console.log); // → 100, 115
 * ```
 */
export const destandardize: ScalingOperator = (stats: unknown, options?: unknown) =>
  scaleBy('destandardize', stats, options);

import type { OperatorFunction } from 'rxjs';
import {
  CustomScan,
  readCustomSettings,
  type CustomScanOptions,
  type CustomStatistic,
  type Selecting,
} from '../src/statistics/index.js';
import type { Absent } from '../src/tensor/index.js';
import { accumulate } from './accumulate.js';

/**
 * Emits a summary of your own once for every input, with the windows, decay and resets of the built-in statistics.
 * `merge` always gets the older summary first. A `null` or `undefined` input, or result of `select`, emits nothing.
 * What is emitted may be held for later merges, so do not change it.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanStats } from 'rxjs-metrics';
 *
 * const greatest = { of: (loss: number) => loss, merge: Math.max };
 * of(9, 2, 4, 1).pipe(scanStats(greatest, { window: 2 })).subscribe(console.log); // → 9, 9, 4, 4
 * ```
 */
export function scanStats<T, Selected, State>(
  statistic: CustomStatistic<Selected, State>,
  options: CustomScanOptions<T> & Selecting<T, Selected | Absent>,
): OperatorFunction<T, State>;
/** Emits your own summary of the inputs themselves. */
export function scanStats<T, State>(
  statistic: CustomStatistic<NonNullable<T>, State>,
  options?: CustomScanOptions<NonNullable<T>>,
): OperatorFunction<T | Absent, State>;
export function scanStats(
  statistic: CustomStatistic<unknown, unknown>,
  options?: unknown,
): OperatorFunction<never, unknown> {
  return accumulate(
    'scanStats',
    () => readCustomSettings(statistic, options),
    (settings) => new CustomScan(statistic, settings),
  );
}

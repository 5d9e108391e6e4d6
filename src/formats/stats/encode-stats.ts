import {
  checkOptions,
  checkValue,
  oneOf,
  rangeError,
  typeError,
  within,
  withinKey,
  type Rules,
} from '../../core/checks/index.js';
import { aRange } from '../../scaling/index.js';
import { serializeStats, toStored, type AnyStats, type StatsLike } from '../../statistics/index.js';
import { snapshotsIn } from '../../core/engine/index.js';
import { writeNormalizer } from './dl4j.js';
import { writeOwnNpz } from './own-npz.js';

/** `'json'` and `'npz'` keep everything; `'dl4j'` keeps only what scaling needs. */
export type StatsFormat = 'json' | 'npz' | 'dl4j';

/** The options of {@link encodeStats}. */
export interface EncodeStatsOptions {
  /** For `'dl4j'`: writes a min-max normalizer that scales to this range, in place of a standardizing one. */
  readonly range?: readonly [number, number];
}

export const STATS_FORMATS: readonly StatsFormat[] = ['json', 'npz', 'dl4j'];

export const encodeStatsRules: Rules<EncodeStatsOptions> = { range: aRange };

/** At 26 characters each, they stay within what `decodeStats` reads. */
const MOST_JSON_VALUES = 10_000_000;

/**
 * Writes a snapshot of any kind, or a record of them, as a file.
 *
 * - `'json'` is the text of `serializeStats`.
 * - `'npz'` opens in NumPy with `mean`, `std`, `count` and the rest, or `xs/mean` and so on for a record. Like JSON, it
 *   comes back bit for bit.
 * - `'dl4j'` is a normalizer for `NormalizerSerializer`, from `Moments` along one axis or from `{features, labels}`. It
 *   is a min-max one where `range` is given or the statistics were read from one. It has no count, so it cannot be
 *   resumed or merged.
 *
 * @throws For `'dl4j'`: `ShapeError` for several feature axes, and `RangeError` for a value that is not finite.
 *
 * @example
 * ```ts
 * import { moments } from 'rxjs-metrics';
 * import { decodeTensor, encodeStats } from 'rxjs-metrics/formats';
 *
 * const bytes = encodeStats(moments([[1, 10], [3, 30]]), 'npz');
 * console.log(...decodeTensor(bytes, { key: 'std' }).data); // → 1 10
 * ```
 */
export function encodeStats<S extends StatsLike<S>>(
  stats: S,
  format: StatsFormat,
  options?: EncodeStatsOptions,
): Uint8Array<ArrayBuffer> {
  return within('encodeStats', () => {
    checkValue('format', format, oneOf(...STATS_FORMATS));
    checkOptions(options, encodeStatsRules);
    return statsWriter(format, options?.range)(stats);
  });
}

/** The writer of a format, for a caller that has checked each argument by itself. */
export function statsWriter(
  format: StatsFormat,
  range?: readonly number[],
): (stats: AnyStats) => Uint8Array<ArrayBuffer> {
  if (format === 'dl4j') return (stats) => writeNormalizer(stats, range);
  if (range) throw typeError(`expected range only with the format 'dl4j', got it with '${format}'`);
  return format === 'npz' ? writeOwnNpz : writeJson;
}

function writeJson(stats: AnyStats): Uint8Array<ArrayBuffer> {
  const fields = snapshotsIn(stats).flatMap(([key, snapshot]) =>
    withinKey(key, () => Object.values(toStored(snapshot).fields)),
  );
  const size = fields.reduce((sum, values) => sum + values.length, 0);
  if (size > MOST_JSON_VALUES) throw rangeError(`expected at most 10 million values for JSON, got ${size}; use .npz`);
  return new TextEncoder().encode(`${serializeStats(stats)}\n`);
}

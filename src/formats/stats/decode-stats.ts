import { formatError, isObject, within } from '../../core/checks/index.js';
import { parseStatsText, type Moments, type AnyStats, type Stats, type StatsLike } from '../../statistics/index.js';
import { toBytes, type Bytes } from '../binary/bytes.js';
import { describeContent } from '../binary/describe-content.js';
import { isZip } from '../zip/zip-directory.js';
import { Zip } from '../zip/zip.js';
import { isNd4j } from '../arrays/nd4j.js';
import { isNpy } from '../arrays/npy-header.js';
import { decodeText } from '../text/index.js';
import { isNormalizer, readNormalizer } from './dl4j.js';
import { looksLikeForeignJson, namesStatistic, readForeignJson } from './foreign-json.js';
import { readForeignNpz } from './foreign-npz.js';
import { MANIFEST, readOwnNpz } from './own-npz.js';
import { joinPair, readPairPart, type MeanAndStd } from './pair.js';

/** How many leading bytes tell what a file is. */
export const STATS_HEAD = 1 << 16;
/** In bytes, for all but zip files, which have a limit of their own. */
const LARGEST_STATS = 256 << 20;

const NORMALIZER_ENTRY = 'normalizer.bin';

/**
 * Reads a file of statistics. The content tells which kind it is:
 *
 * - our JSON or `.npz`: the snapshot, or record of them, bit for bit, ready to be resumed or merged;
 * - an `.npz` file with `mean` and `std`, with `min` and `max`, or with a scikit-learn scaler's attributes: `Moments`;
 * - Hugging Face's `preprocessor_config.json` or timm's `config.json`: `Moments` for the last axis, with the
 *   `inputScale` for pixels from 0 to 255;
 * - other JSON with a `mean` and a `std`: `Moments`, or a record of them for `{action: {mean, std}}` or `action_mean`;
 * - LeRobot's `stats.json` or `episodes_stats.jsonl`: a record of `Moments`;
 * - a DL4J normalizer, bare or in a model's zip file: a `Dl4jNormalizer`, which is `{features, labels?}`;
 * - `{mean, std}`, the bytes of two ND4J or `.npy` arrays: `Moments`.
 *
 * What a file does not hold, such as a count, is NaN. Name the type that you expect, as in `decodeStats<Moments>(bytes)`.
 *
 * @throws `FormatError` for a file that is cut off, damaged, too large or of another kind.
 *
 * @example
 * ```ts
 * import type { Moments } from 'rxjs-metrics';
 * import { decodeStats, encodeTensor } from 'rxjs-metrics/formats';
 *
 * const bytes = encodeTensor({ mean: 10, std: 2 }, 'npz'); // As numpy.savez(file, mean=10, std=2) writes it.
 * console.log(decodeStats<Moments<number>>(bytes).variance); // → 4
 * ```
 */
export function decodeStats<S extends StatsLike<S> = Stats>(bytes: Bytes): S;
export function decodeStats<S extends Moments = Moments>(pair: MeanAndStd<Bytes>): S;
export function decodeStats(source: Bytes | MeanAndStd<Bytes>): AnyStats {
  return within('decodeStats', () => {
    if (!isObject(source)) return readStatsFile(toBytes(source));
    const [mean, std] = (['mean', 'std'] as const).map((name) =>
      within(name, () => readPairPart(toBytes(source[name]))),
    );
    return joinPair(mean, std);
  });
}

/** The ASCII in the first bytes of a text, whether it is UTF-8 or UTF-16. */
const asciiOf = (head: Uint8Array): string =>
  new TextDecoder().decode(head.subarray(0, STATS_HEAD).filter((byte) => byte > 0 && byte < 0x80));

const isOwnJson = (head: Uint8Array): boolean => /^\s*\{[^]*"format"\s*:\s*"rxjs-metrics"/.test(asciiOf(head));

/** Whether a file that starts with these `STATS_HEAD` bytes is for the readers here, and so is no log. */
export function looksLikeStats(head: Uint8Array): boolean {
  return isZip(head) || isNormalizer(head) || isOwnJson(head) || looksLikeForeignJson(asciiOf(head));
}

/** Throws unless the file is one of statistics, so that a large file of another kind is never read whole. */
export function checkLooksLikeStats(head: Uint8Array): void {
  if (looksLikeStats(head)) return;
  if (isNpy(head) || isNd4j(head)) {
    throw formatError('expected statistics, got a single array; give two such files as {mean, std}, or fit it as data');
  }
  // A model's configuration may hold a long list of labels before its statistics.
  if (/^\s*\{\s*"architecture"/.test(asciiOf(head)) || namesStatistic(asciiOf(head))) return;
  // A short JSON text gets the parser's own account of what is wrong with it.
  if (head.length < STATS_HEAD && /^\s*\{/.test(asciiOf(head))) return;
  throw formatError(
    `expected statistics (our JSON, .npz, a DL4J normalizer, or JSON with a mean and a std), got ${describeContent(head)}`,
  );
}

export function checkStatsSize(size: number): void {
  if (size > LARGEST_STATS) throw formatError(`expected statistics of at most 256 MiB, got over ${size - 1} bytes`);
}

export function readStatsFile(bytes: Uint8Array): AnyStats {
  checkLooksLikeStats(bytes);
  if (isZip(bytes)) return readStatsZip(Zip.of(bytes));
  checkStatsSize(bytes.length);
  if (isNormalizer(bytes)) return readNormalizer(bytes);
  const text = decodeText(bytes);
  return (isOwnJson(bytes) ? undefined : readForeignJson(text)) ?? parseStatsText(text);
}

export function readStatsZip(zip: Zip): AnyStats {
  const manifest = zip.entries.get(MANIFEST);
  if (manifest) return readOwnNpz(zip, manifest);
  const normalizer = zip.entries.get(NORMALIZER_ENTRY);
  if (normalizer) {
    return within(NORMALIZER_ENTRY, () => {
      const head = zip.head(normalizer, STATS_HEAD);
      if (!isNormalizer(head)) {
        throw formatError(`expected a DL4J normalizer, got ${isNd4j(head) ? 'a bare array' : describeContent(head)}`);
      }
      checkStatsSize(normalizer.size);
      return readNormalizer(zip.read(normalizer));
    });
  }
  if (zip.entries.has('configuration.json')) {
    const hint = 'add one with ModelSerializer.addNormalizerToModel';
    throw formatError(`expected ${NORMALIZER_ENTRY} in the zip file, got a DL4J model with no normalizer; ${hint}`);
  }
  return readForeignNpz(zip);
}

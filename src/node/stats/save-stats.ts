import { extname, resolve } from 'node:path';
import { checkOptions, describe, isObject, oneOf, rangeError, typeError, type Rules } from '../../core/checks/index.js';
import {
  encodeStatsRules,
  statsWriter,
  type EncodeStatsOptions,
  type StatsFormat,
} from '../../formats/stats/encode-stats.js';
import { writePairPart, type MeanAndStd } from '../../formats/stats/pair.js';
import type { Moments, AnyStats, StatsLike } from '../../statistics/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { toPath } from '../../formats/files/path.js';
import { writeAtomically } from '../../formats/files/write-atomically.js';

/** The options of {@link saveStats}. */
export interface SaveStatsOptions extends EncodeStatsOptions {
  /** By default `'npz'` for a name that ends in `.npz`, `'dl4j'` for `.bin`, and otherwise `'json'`. */
  readonly format?: StatsFormat;
}

export const saveStatsRules: Rules<SaveStatsOptions> = {
  format: /* @__PURE__ */ oneOf('json', 'npz', 'dl4j'),
  ...encodeStatsRules,
};

/**
 * Writes statistics as `encodeStats` does, atomically: after a crash or a full disk, the file is the old one or the new
 * one. It makes missing folders, follows links, keeps permissions, and retries for a second while Windows holds the
 * file. `{mean, std}` names a pair of ND4J files, or of `.npy` files if their names end so; each of the two is atomic,
 * but a crash can come between them.
 *
 * @throws What `encodeStats` throws, or a system error that names the file and has its `code`, such as `'ENOSPC'`.
 *
 * @example
 * ```ts
 * import { moments } from 'rxjs-metrics';
 * import { saveStats } from 'rxjs-metrics/node';
 *
 * const stats = moments([[1, 10], [3, 30]]);
 * await saveStats('stats.npz', stats); // For NumPy.
 * await saveStats('normalizer.bin', stats); // For DL4J.
 * ```
 */
export function saveStats<S extends StatsLike<S>>(
  path: string | URL,
  stats: S,
  options?: SaveStatsOptions,
): Promise<void>;
export function saveStats(paths: MeanAndStd<string | URL>, stats: Moments): Promise<void>;
export function saveStats(path: unknown, stats: AnyStats, options?: SaveStatsOptions): Promise<void> {
  return withinFile('saveStats', async () => {
    checkOptions(options, saveStatsRules);
    if (typeof stats === 'string')
      throw typeError('expected the path and then the statistics, got them the other way round');
    if (isObject(path)) return savePair(path, stats, options);
    const file = toPath(path);
    writeAtomically([[file, statsWriter(options?.format ?? formatOfName(file), options?.range)(stats)]]);
  });
}

const extensionOf = (path: string): string => extname(path).toLowerCase();

export function formatOfName(path: string): StatsFormat {
  const extension = extensionOf(path);
  if (extension === '.npy') {
    throw rangeError(`expected a name for statistics, got ${describe(path)}; .npy holds one array, so use .npz`);
  }
  return extension === '.npz' ? 'npz' : extension === '.bin' ? 'dl4j' : 'json';
}

function savePair(paths: Record<string, unknown>, stats: AnyStats, options: SaveStatsOptions | undefined): void {
  if (options?.format ?? options?.range) throw typeError('expected no format or range with a pair of files, got one');
  const files = (['mean', 'std'] as const).map((name) => {
    const path = toPath(paths[name], name);
    return [path, writePairPart(stats, name, extensionOf(path) === '.npy' ? 'npy' : 'nd4j')] as const;
  });
  const [[mean], [std]] = files;
  if (resolve(mean) === resolve(std))
    throw rangeError(`expected two files for mean and std, got ${describe(mean)} twice`);
  writeAtomically(files);
}

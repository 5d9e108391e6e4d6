import { isObject, within } from '../../core/checks/index.js';
import {
  checkLooksLikeStats,
  checkStatsSize,
  readStatsFile,
  readStatsZip,
  STATS_HEAD,
} from '../../formats/stats/decode-stats.js';
import { concatBytes } from '../../formats/binary/bytes.js';
import { isZip } from '../../formats/zip/zip-directory.js';
import { joinPair, readPairPart, type MeanAndStd, type PairPart } from '../../formats/stats/pair.js';
import type { Moments, AnyStats, Stats, StatsLike } from '../../statistics/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { withInput, type InputFile } from '../../formats/files/input-file.js';
import { toPath } from '../../formats/files/path.js';
import { Zip } from '../../formats/zip/zip.js';

/**
 * Reads any file of statistics that `decodeStats` does: our JSON or `.npz`, an `.npz` file from NumPy or scikit-learn,
 * the JSON of Hugging Face, timm or LeRobot, or a DL4J normalizer or model. `{mean, std}` names a pair of ND4J or `.npy`
 * files. The content tells the format. Name the type that you expect, as in `loadStats<Distribution>(path)`.
 *
 * @throws `FormatError`, or a system error with its `code`, such as `'ENOENT'`. Both name the file.
 *
 * @example
 * ```ts
 * import { moments, type Moments } from 'rxjs-metrics';
 * import { loadStats, saveStats } from 'rxjs-metrics/node';
 *
 * await saveStats('stats.npz', moments([1, 2, 6], { featureAxis: null }));
 * const stats = await loadStats<Moments<number>>('stats.npz');
 * console.log(stats.count, stats.mean); // → 3 3
 * ```
 */
export function loadStats<S extends StatsLike<S> = Stats>(path: string | URL): Promise<S>;
export function loadStats<S extends Moments = Moments>(paths: MeanAndStd<string | URL>): Promise<S>;
export function loadStats(path: string | URL | MeanAndStd<string | URL>): Promise<AnyStats> {
  return withinFile('loadStats', async () => {
    if (!isObject(path)) return load(toPath(path), readStats);
    const [mean, std] = [toPath(path.mean, 'mean'), toPath(path.std, 'std')];
    const parts = [await load(mean, readPart), await load(std, readPart)] as const;
    return within(`${mean} and ${std}`, () => joinPair(...parts));
  });
}

/** Reads statistics from an input of which nothing has been taken. The caller names it in errors, and closes it. */
export async function readStats(input: InputFile): Promise<AnyStats> {
  const head = await input.peek(STATS_HEAD);
  checkLooksLikeStats(head);
  // A model's zip file may be gigabytes of weights around a small normalizer.
  return isZip(head) ? readStatsZip(new Zip(await input.seekable())) : readStatsFile(await readWhole(input));
}

async function readWhole(input: InputFile): Promise<Uint8Array> {
  checkStatsSize(input.size ?? 0);
  const chunks: Uint8Array[] = [];
  for await (const chunk of input.chunks()) {
    chunks.push(chunk);
    checkStatsSize(input.position);
  }
  return concatBytes(chunks);
}

const readPart = async (input: InputFile): Promise<PairPart> => readPairPart(await readWhole(input));

function load<Result>(path: string, read: (input: InputFile) => Promise<Result>): Promise<Result> {
  return withinFile(path, () => withInput(path, read));
}

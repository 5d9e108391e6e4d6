// How `fit`, `profile`, `drift` and `evaluate` use every core.
import { availableParallelism } from 'node:os';
import { debuglog } from 'node:util';
import { maskText } from '../../core/checks/index.js';
import { InputFile } from '../../formats/files/input-file.js';
import type { OpenPart } from '../../node/data/table-rows.js';
import { inputName, totalBytes } from '../input.js';
import { printable } from '../messages.js';
import { eraseProgress, startProgress } from '../progress.js';
import type { Job } from './job.js';
import { toPieces } from './pieces.js';
import { Pool } from './pool.js';

export interface ThreadOptions {
  /** By default one for each core. */
  readonly threads?: number;
}

/** Makes one pass over the data, and gives the result of each piece in the order of the rows. */
export type EachPiece = <Settings, Result>(job: Job<Settings, Result>, settings: Settings) => AsyncIterable<Result>;

const debug = debuglog('rxjs-metrics');

/**
 * Lets `work` merge what jobs make of the pieces of a data set, under a progress bar. `-` is standard input.
 *
 * A piece knows neither its line numbers nor what came before it. So after any failure `work` starts again, with all
 * the data as one piece: that finds the first error and its line, or reads what could not be read apart.
 */
export async function readInPieces<Result>(
  parts: readonly OpenPart[],
  { threads = availableParallelism() }: ThreadOptions,
  work: (eachPiece: EachPiece) => Promise<Result>,
): Promise<Result> {
  const bytes = totalBytes(parts.map(({ name }) => name));
  const pieces = toPieces(parts);
  if (pieces.length > 1) {
    const used = Math.min(threads, pieces.length);
    debug('pieces: %d, threads: %d', pieces.length, used);
    const pool = new Pool(pieces, used);
    try {
      return await work((job, settings) => {
        const show = startProgress(bytes);
        return pool.run(job, settings, (share) => show(share * bytes!));
      });
    } catch (error) {
      debug('starting again in one piece, after: %s', printable(maskText(String(error))));
    } finally {
      eraseProgress();
      await pool.close();
    }
  }
  return readWhole(parts, bytes, work);
}

async function readWhole<Result>(
  parts: readonly OpenPart[],
  bytes: number | undefined,
  work: (eachPiece: EachPiece) => Promise<Result>,
): Promise<Result> {
  const piece = parts.map((part) =>
    part.name === '-' ? { ...part, name: inputName('-'), input: InputFile.of(process.stdin) } : { ...part },
  );
  try {
    return await work(async function* (job, settings) {
      yield job.run(piece, settings, startProgress(bytes));
    });
  } finally {
    eraseProgress();
    for (const [place, { input }] of piece.entries()) if (input !== parts[place].input) await input?.close();
  }
}

// How a data set is divided. That follows from its files alone, so the number of threads cannot change a result.
import type { OpenPart } from '../../node/data/table-rows.js';
import { totalBytes } from '../input.js';

/** What a thread reads in one go: some whole files, or a slice of one. */
export type Piece = readonly OpenPart[];

const MEBIBYTE = 2 ** 20;
/** To open a file and find its layout takes as long as to read this many bytes. */
const COST_OF_FILE = MEBIBYTE / 8;

/**
 * Each piece has a fixed cost, and more pieces share the work out better, so their number and their size grow alike:
 * 2 from 8 MiB, 30 at 1 GiB. Less is read before a worker has started. Tests set the number, to cut small files.
 */
function countPieces(bytes: number): number {
  const natural = bytes < 8 * MEBIBYTE ? 1 : 2 * Math.floor(Math.sqrt(bytes / MEBIBYTE) / 2);
  return Number(process.env.RXJS_METRICS_PIECES) || natural;
}

/** In the order of the rows. A pipe can be read only from its start, so a data set that has one is one piece. */
export function toPieces(parts: readonly OpenPart[]): Piece[] {
  const sizes = parts.map(({ name, input }) => (input ? undefined : totalBytes([name])));
  if (!sizes.every((size) => size !== undefined)) return [parts];
  const total = sizes.reduce((sum, size) => sum + size + COST_OF_FILE, 0);
  const wanted = countPieces(total);
  if (wanted === 1) return [parts];

  const pieces: OpenPart[][] = [];
  let room = 0;
  parts.forEach((part, place) => {
    const fileSize = sizes[place];
    const share = ((fileSize + COST_OF_FILE) / total) * wanted;
    const count = Math.round(share);
    if (count > 1) {
      for (let index = 0; index < count; index++) pieces.push([{ ...part, slice: { index, count, fileSize } }]);
      room = 0;
    } else if (room > share / 2) {
      pieces.at(-1)!.push(part);
      room -= share;
    } else {
      pieces.push([part]);
      room = 1 - share;
    }
  });
  return pieces;
}

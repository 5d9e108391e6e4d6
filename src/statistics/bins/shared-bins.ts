// A snapshot does not copy its bins. It shares them with earlier ones, and adds a tail of the values that came since.
import { checkWhole } from '../../core/engine/index.js';
import { KeySorter } from './key-sorter.js';
import { keyOf } from './keys.js';
import { scratch } from './scratch.js';
import { sumOfBins, type SortedBins, type WeightsPerBin } from './sorted-bins.js';

/** The numbers that a list has for each of its values. */
export const enum Entry {
  Value,
  Weight,
  Column,
  Length,
}

/** Values in the order in which they came: a list of entries, or two tails joined. */
export type Tail = number[] | { readonly earlier: Tail; readonly later: Tail };

/** Plain data that is never written. */
export interface SharedBins {
  readonly base: SortedBins;
  readonly tail: Tail | undefined;
}

export const withNoTail = (base: SortedBins): SharedBins => ({ base, tail: undefined });

export const joinTails = (earlier: Tail | undefined, later: Tail | undefined): Tail | undefined =>
  earlier && later ? { earlier, later } : (earlier ?? later);

/** The lists of a tail, oldest first. */
export function listsOf(tail: Tail | undefined, lists: number[][] = []): number[][] {
  if (Array.isArray(tail)) lists.push(tail);
  else if (tail) listsOf(tail.later, listsOf(tail.earlier, lists));
  return lists;
}

const sorterFor = /* @__PURE__ */ scratch((length) => new KeySorter(length));
const draftFor = /* @__PURE__ */ scratch((length) => ({
  given: new Float64Array(length),
  keys: new Float64Array(length),
  weights: new Float64Array(length),
}));

/**
 * The bins with the tail in them, which are only to be read. Each bin gets its weights in the order in which they came,
 * so that they round alike whenever this is done.
 */
export function settleBins({ base, tail }: SharedBins, weightsPerBin: WeightsPerBin): SortedBins {
  checkWhole(ArrayBuffer.isView(base?.keys));
  if (tail === undefined) return base;
  const { droppedBits } = base;
  const lists = listsOf(tail);
  const length = lists.reduce((sum, list) => sum + list.length, 0) / Entry.Length;
  const sorter = sorterFor(length);
  const { given, keys, weights } = draftFor(length * weightsPerBin);
  given.fill(0, 0, length * weightsPerBin);
  let place = 0;
  for (const list of lists) {
    for (let at = 0; at < list.length; at += Entry.Length, place++) {
      sorter.keys[place] = droppedBits === 0 ? list[at] + 0 : keyOf(list[at], droppedBits);
      given[(place * weightsPerBin + list[at + Entry.Column]) | 0] = list[at + Entry.Weight];
    }
  }
  const order = sorter.orderOf(length);
  for (let rank = 0; rank < length; rank++) {
    keys[rank] = sorter.keys[order[rank]];
    for (let column = 0; column < weightsPerBin; column++)
      weights[rank * weightsPerBin + column] = given[order[rank] * weightsPerBin + column];
  }
  const added = { droppedBits, keys: keys.subarray(0, length), weights: weights.subarray(0, length * weightsPerBin) };
  return sumOfBins(base, added, weightsPerBin);
}

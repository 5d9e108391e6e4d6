// Cuts an array that is too large for memory into tiles: boxes that are read one at a time.
import { sizeOf } from '../../core/tensor/index.js';
import type { NpyHeader } from './npy-header.js';

type ArrayOrder = Pick<NpyHeader, 'shape' | 'fortranOrder'>;

export interface ArrayTile {
  /** The index of its first element. */
  readonly start: readonly number[];
  readonly shape: readonly number[];
}

/** The axes from the one that varies fastest in the file to the one that varies slowest. */
function fastestFirst({ shape, fortranOrder }: ArrayOrder): number[] {
  return fortranOrder ? [...shape.keys()] : [...shape.keys()].reverse();
}

/** The shape of a tile of about `elements` that holds all of `wholeAxes`, and takes the fewest reads. */
export function tileShape(layout: ArrayOrder, wholeAxes: readonly number[], elements: number): number[] {
  const tile = layout.shape.map((length, axis) => (wholeAxes.includes(axis) ? length : 1));
  for (const axis of fastestFirst(layout)) {
    if (wholeAxes.includes(axis)) continue;
    tile[axis] = Math.min(layout.shape[axis], Math.max(1, Math.floor(elements / sizeOf(tile))));
    if (tile[axis] < layout.shape[axis]) break;
  }
  return tile;
}

/** How many elements of a tile lie side by side in the file. If that is all of them, tiles follow one another. */
export function runLength(layout: ArrayOrder, tile: readonly number[]): number {
  let length = 1;
  for (const axis of fastestFirst(layout)) {
    length *= tile[axis];
    if (tile[axis] < layout.shape[axis]) break;
  }
  return length;
}

/** The tiles that cover the array, in the file's order. Those at the far edges are cut short. */
export function* tilesOf(layout: ArrayOrder, tile: readonly number[]): Generator<ArrayTile, void> {
  const { shape } = layout;
  if (sizeOf(shape) === 0) return;
  const axes = fastestFirst(layout);
  const start = shape.map(() => 0);
  for (;;) {
    yield { start: [...start], shape: tile.map((length, axis) => Math.min(length, shape[axis] - start[axis])) };
    const place = axes.findIndex((axis) => start[axis] + tile[axis] < shape[axis]);
    if (place < 0) return;
    for (const axis of axes.slice(0, place)) start[axis] = 0;
    start[axes[place]] += tile[axes[place]];
  }
}

/** Where each run of a tile starts in the file, counted in elements. */
export function* runStarts(layout: ArrayOrder, { start, shape }: ArrayTile): Generator<number, void> {
  const axes = fastestFirst(layout);
  const step = runLength(layout, shape);
  for (let done = 0, size = sizeOf(shape); done < size; done += step) {
    let position = 0;
    let stride = 1;
    let rest = done;
    for (const axis of axes) {
      position += (start[axis] + (rest % shape[axis])) * stride;
      rest = Math.floor(rest / shape[axis]);
      stride *= layout.shape[axis];
    }
    yield position;
  }
}

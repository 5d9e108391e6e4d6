import { areLastAxes, otherAxes, sizeOf } from './shape.js';
import type { View } from './types.js';
import { gather, permute } from './view.js';

/** One checked input, as statistics and kernels get it. */
export interface TensorBatch {
  readonly values: View;
  /** The kept axes, counted from 0. Features are numbered row-major over them, in this order. */
  readonly featureAxes: readonly number[];
  readonly features: number;
  /** Finite and at least 0. It has the shape of `values`, with stride 0 where it is broadcast. */
  readonly weights: View | undefined;
  /** Laid out as `weights`; zero leaves a value out. */
  readonly mask: View | undefined;
  /** Whether NaN and ±Infinity are left out, and counted. */
  readonly skipNonFinite: boolean;
}

/** Some whole samples of a batch. Feature `f` of row `r` is at `r * features + f`. The arrays are reused. */
export interface Tile {
  readonly rows: number;
  readonly values: Float64Array;
  /** The same memory as the low and the high word of each value. */
  readonly words: Int32Array;
  /** 0 for a value that is masked or skipped, which may be NaN and must not be read. */
  readonly weights: Float64Array;
}

const TILE_VALUES = 8192;
const MOST_KEPT_VALUES = 1 << 18;

/** Shared, which makes small batches 1.7 times as fast. No user's code or other walk runs while it is in use. */
let shared: TileMemory | undefined;

interface TileMemory extends Omit<Tile, 'rows'> {
  readonly ones: Float64Array;
}

function createTiles(length: number): TileMemory {
  const values = new Float64Array(length);
  return {
    values,
    words: new Int32Array(values.buffer),
    weights: new Float64Array(length),
    ones: new Float64Array(length).fill(1),
  };
}

function tilesOf(length: number): TileMemory {
  if (length > MOST_KEPT_VALUES) return createTiles(length);
  if (shared === undefined || shared.values.length < length) shared = createTiles(Math.max(length, 2 * TILE_VALUES));
  return shared;
}

/** Whether every value counts once. */
export const isPlain = ({ weights, mask }: TensorBatch): boolean => weights === undefined && mask === undefined;

export const rowsOf = ({ values, features }: TensorBatch): number =>
  features === 0 ? 0 : sizeOf(values.shape) / features;

/** A tensor of the batch's shape, with its samples first and its features last. */
export function byRow(view: View, { featureAxes }: TensorBatch): View {
  if (areLastAxes(view.shape.length, featureAxes)) return view;
  return permute(view, [...otherAxes(view.shape.length, featureAxes), ...featureAxes]);
}

/** The same with its features first. */
export function byColumn(view: View, { featureAxes }: TensorBatch): View {
  return permute(view, [...featureAxes, ...otherAxes(view.shape.length, featureAxes)]);
}

/**
 * Hands any batch to `visit` as plain rows of float64, by default as many as stay in the cache. Only where the batch
 * skips non-finite values may `visit` write to the weights. Returns how many were skipped.
 */
export function forEachTile(batch: TensorBatch, visit: (tile: Tile) => void, mostRows?: number): number {
  const { features, skipNonFinite } = batch;
  const size = sizeOf(batch.values.shape);
  if (size === 0) return 0;

  const valuesByRow = byRow(batch.values, batch);
  const weightsByRow = batch.weights && byRow(batch.weights, batch);
  const maskByRow = batch.mask && byRow(batch.mask, batch);
  const length = Math.min(size, (mostRows ?? Math.ceil(TILE_VALUES / features)) * features);
  const tiles = tilesOf(length);
  const { values, words } = tiles;
  const weights = isPlain(batch) && !skipNonFinite ? tiles.ones : tiles.weights;

  let skipped = 0;
  for (let start = 0; start < size; start += length) {
    const count = Math.min(length, size - start);
    if (weightsByRow) gather(weightsByRow, start, count, weights);
    else if (weights !== tiles.ones) weights.fill(1, 0, count);
    if (maskByRow) {
      gather(maskByRow, start, count, values);
      for (let index = 0; index < count; index++) weights[index] *= +(values[index] !== 0);
    }
    gather(valuesByRow, start, count, values);
    for (let index = 0; skipNonFinite && index < count; index++) {
      if (values[index] - values[index] === 0 || weights[index] === 0) continue;
      weights[index] = 0;
      skipped += 1;
    }
    visit({ rows: count / features, values, words, weights });
  }
  return skipped;
}

/** As `forEachTile`, but feature after feature: `visit` gets a stretch of one, and is told if that is its last. */
export function forEachColumn(
  batch: TensorBatch,
  visit: (feature: number, tile: Tile, start: number, end: number, isLast: boolean) => void,
): number {
  const { values, weights, mask } = batch;
  const flat: TensorBatch = {
    values: byColumn(values, batch),
    featureAxes: [],
    features: 1,
    weights: weights && byColumn(weights, batch),
    mask: mask && byColumn(mask, batch),
    skipNonFinite: batch.skipNonFinite,
  };
  const rows = rowsOf(batch);
  let feature = 0;
  let left = rows;
  return forEachTile(flat, (tile) => {
    for (let start = 0; start < tile.rows;) {
      const end = Math.min(tile.rows, start + left);
      left -= end - start;
      visit(feature, tile, start, end, left === 0);
      start = end;
      if (left > 0) continue;
      feature += 1;
      left = rows;
    }
  });
}

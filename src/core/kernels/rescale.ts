import { areLastAxes, fitsFloat32, isRowMajor, sizeOf, type View } from '../tensor/index.js';
import * as binary from './generated/binary.js';
import { Flag, Part, Scale } from './memory-map.js';
import { Tiling, type Box } from './tiling.js';
import { FEWEST_FOR_SIMD, slotOf, workspaceFor, type ColumnKernel } from './workspace.js';

/** `y = clamp((x · inputScale − center) / spread · (top − base) + base, floor, clip)`. */
export interface Affine {
  /** One for each feature. */
  readonly center: Float64Array;
  readonly spread: Float64Array;
  readonly inputScale: number;
  readonly base: number;
  readonly top: number;
  /** Infinity for none. The inverse ignores it. */
  readonly clip: number;
  /** It is `−clip`, except in min-max scaling. */
  readonly floor: number;
  /** Whether a float32 result may be 2 ulp off. Not for min-max, which must reach the ends of its range exactly. */
  readonly mayRound: boolean;
}

/** One tensor to scale. `mask` and `out` have the shape of `values`; `out` is `values` itself or does not overlap it. */
export interface RescaleJob {
  readonly values: View;
  readonly featureAxes: readonly number[];
  readonly mask: View | undefined;
  readonly out: View<Float32Array | Float64Array>;
  readonly inverse: boolean;
}

const FEW_VALUES = 512;
const FEW_ROWS = 16;
const MOST_DIRECT_VALUES = 16384;
// A constant, whose address V8 then compiles into the loop.
const scratch = /* @__PURE__ */ new Float64Array(MOST_DIRECT_VALUES);

function isPlainRows({ values, featureAxes, mask, out, inverse }: RescaleJob): boolean {
  return !mask && !inverse && isRowMajor(values) && isRowMajor(out) && areLastAxes(values.shape.length, featureAxes);
}

/** Writes the scaled values to `out`, and 0 where the mask is 0. */
export function rescale(affine: Affine, job: RescaleJob): void {
  const size = sizeOf(job.out.shape);
  if (size === 0) return;
  if (size <= Math.min(MOST_DIRECT_VALUES, FEW_VALUES + FEW_ROWS * affine.center.length) && isPlainRows(job)) {
    return rescaleRows(affine, job, size);
  }
  const tiling = new Tiling(job.out, job.featureAxes);
  const values = tiling.arrange(job.values);
  const mask = job.mask && tiling.arrange(job.mask);
  const out = tiling.arrange(job.out);
  const isNarrow = fitsFloat32(values.data) && fitsFloat32(out.data);
  const isPinned =
    !job.inverse && (affine.top - affine.base + affine.base !== affine.top || affine.floor !== -affine.clip);
  const flags = (isPinned ? Flag.Pinned : 0) | (isNarrow ? Flag.Narrow : 0) | (mask ? Flag.Masked : 0);
  const { simdFor } = tiling.workspace;

  tiling.forEachBlock((block) => {
    fillSlots(tiling, block, affine, job.inverse);
    const mayRound = isNarrow && !mask && !job.inverse && affine.mayRound;
    const kernel =
      mayRound && splitForFloat32(tiling, block)
        ? simdFor(binary.scaleFloat32, Number(affine.clip < Infinity))
        : simdFor(binary.scale, flags);
    tiling.forEachTile(block, (tile) => {
      tiling.load(values, tile, Part.Values, flags);
      if (mask) tiling.load(mask, tile, Part.Mask);
      tiling.run(block, tile, kernel, scaleColumn, flags);
      tiling.store(out, tile, flags);
    });
  });
}

/** The forward scaling of a few row-major rows. With tiles and slots, one row of 64 takes 2.2 times as long. */
function rescaleRows(affine: Affine, job: RescaleJob, size: number): void {
  const { center, spread, inputScale, base, top, floor, clip } = affine;
  const { data, offset: from } = job.values;
  const { data: out, offset: to } = job.out;
  const values = data.length === size ? data : data.subarray(from, from + size);
  const features = center.length;
  const hasRange = base !== 0 || top !== 1;

  const kernel = hasRange || size < FEWEST_FOR_SIMD ? undefined : workspaceFor(size).simdFor(binary.scaleRows);
  if (kernel !== undefined) {
    const { narrow, wide } = workspaceFor(size);
    const isNarrow = fitsFloat32(values) && fitsFloat32(out);
    const [tile, pitch] = isNarrow ? [narrow, 2] : [wide, 1];
    tile.set(values, pitch * Part.Values);
    wide.set(center, Part.Weights);
    wide.set(spread, Part.Stretch);
    kernel(size, features, inputScale, floor, clip, isNarrow ? Flag.Narrow : 0);
    return out.set(tile.subarray(pitch * Part.Mask, pitch * Part.Mask + size), to);
  }

  // A loop that meets only one kind of array stays fast, whatever else the program scales.
  scratch.set(values);
  const gain = top - base;
  const isBounded = hasRange || clip < Infinity;
  for (let index = 0, feature = 0; index < size; index++) {
    const share = (scratch[index] * inputScale - center[feature]) / spread[feature];
    let scaled = share * gain + base;
    if (isBounded) scaled = Math.max(floor, Math.min(clip, share === 1 ? top : scaled));
    out[(to + index) | 0] = scaled;
    feature = feature + 1 < features ? feature + 1 : 0;
  }
}

function fillSlots({ workspace, fold, lanes }: Tiling, block: Box, affine: Affine, inverse: boolean): void {
  const { wide } = workspace;
  const { center, spread, inputScale, base, top, floor, clip } = affine;
  const gain = top - base;
  for (let copy = 0, column = 0; copy < fold; copy++) {
    for (let feature = block.feature; feature < block.feature + block.features; feature++) {
      for (let lane = 0; lane < lanes; lane++) {
        // The inverse has the same form, with the two ranges swapped.
        const slot = slotOf(column++);
        wide[slot + Scale.Factor] = inverse ? 1 : inputScale;
        wide[slot + Scale.Center] = inverse ? base : center[feature];
        wide[slot + Scale.Spread] = inverse ? gain : spread[feature];
        wide[slot + Scale.Gain] = inverse ? spread[feature] / inputScale : gain;
        wide[slot + Scale.Base] = inverse ? center[feature] / inputScale : base;
        wide[slot + Scale.Clip] = inverse ? Infinity : clip;
        wide[slot + Scale.Top] = top;
        wide[slot + Scale.Floor] = floor;
      }
    }
  }
}

/**
 * Writes `Scale.Narrow`, and tells whether float32 has the range for it, which scales images 2.4 times as fast. The
 * center and the slope each get a second word, so only the subtraction (1 ulp), one product and one sum (half an
 * ulp each) round.
 */
function splitForFloat32({ workspace, fold, lanes }: Tiling, block: Box): boolean {
  const { narrow, wide } = workspace;
  for (let column = 0; column < fold * block.features * lanes; column++) {
    const slot = slotOf(column);
    const factor = wide[slot + Scale.Factor];
    const slope = factor / wide[slot + Scale.Spread];
    const center = Math.fround(wide[slot + Scale.Center] / factor);
    if (!(slope > 1e-18 && slope < 1e18 && Math.abs(center) < 1e18)) return false;
    // Rounded down: were the low word not positive, an infinite value would give NaN.
    const high = Math.fround(Math.fround(slope) > slope ? slope * (1 - 2 ** -24) : slope);
    const at = 2 * (slot + Scale.Narrow) - (column & 3);
    narrow[at] = center;
    narrow[at + 4] = high;
    narrow[at + 8] = slope - high || slope * 1e-12;
    narrow[at + 12] = (center * factor - wide[slot + Scale.Center]) / wide[slot + Scale.Spread];
  }
  return true;
}

/** Scales a column in place, by the fields of its slot. */
const scaleColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const factor = wide[slot + Scale.Factor];
  const center = wide[slot + Scale.Center];
  const spread = wide[slot + Scale.Spread];
  const gain = wide[slot + Scale.Gain];
  const base = wide[slot + Scale.Base];
  const clip = wide[slot + Scale.Clip];
  const floor = flags & Flag.Pinned ? wide[slot + Scale.Floor] : -clip;
  for (let row = 0, position = start; row < rows; row++, position += rowPitch) {
    const value = flags & Flag.Narrow ? narrow[2 * Part.Values + position] : wide[Part.Values + position];
    const share = (value * factor - center) / spread;
    let scaled = flags & Flag.Pinned && share === 1 ? wide[slot + Scale.Top] : share * gain + base;
    if (scaled > clip) scaled = clip;
    else if (scaled < floor) scaled = floor;
    if (flags & Flag.Masked && wide[Part.Mask + position] === 0) scaled = 0;
    if (flags & Flag.Narrow) narrow[2 * Part.Values + position] = scaled;
    else wide[Part.Values + position] = scaled;
  }
};

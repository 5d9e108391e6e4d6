// The SIMD form of `sumPowersOfColumn` in ../sum-columns.ts.
import { Flag, Part, Powers } from '../memory-map';
import { addTo, isNotFinite, loadPair } from './vectors';

function powersOfTwo(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const zero = f64x2.splat(0);
  const mean = v128.load(slots, Powers.Mean * 8);
  const low = v128.load(slots, Powers.MeanLow * 8);
  let cubes = zero;
  let fourths = zero;
  for (let position = start, end = start + rows * rowPitch; position !== end; position += rowPitch) {
    const values = inline.always(loadPair(position, flags & Flag.Narrow));
    let deviations = f64x2.sub(f64x2.sub(values, mean), low);
    if (flags & Flag.Skipping) deviations = v128.andnot(deviations, inline.always(isNotFinite(values)));
    if (flags & Flag.Masked) deviations = v128.and(deviations, f64x2.ne(v128.load(position << 3, Part.Mask * 8), zero));
    let weighted = deviations;
    if (flags & Flag.Weighted) {
      const weights = v128.load(position << 3, Part.Weights * 8);
      deviations = v128.and(deviations, f64x2.ne(weights, zero));
      weighted = f64x2.mul(deviations, weights);
    }
    const cube = f64x2.mul(f64x2.mul(weighted, deviations), deviations);
    cubes = f64x2.add(cubes, cube);
    fourths = f64x2.add(fourths, f64x2.mul(cube, deviations));
  }
  inline.always(addTo(slots + Powers.Cubes * 8, cubes));
  inline.always(addTo(slots + Powers.Fourths * 8, fourths));
}

export function powers(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  for (let lane = 0; lane < 4; lane += 2)
    inline.always(powersOfTwo(slots + lane * 8, start + lane, rows, rowPitch, flags));
}

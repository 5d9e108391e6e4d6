// The SIMD form of `multiplyPanels` in ../add-products.ts.
import { Panel, Part } from '../memory-map';

const PITCH: i32 = Panel.Pitch * 8;

/** A block of 4 × 4 sums, which all stay in registers. */
function multiplyBlock(left: i32, right: i32, rows: i32, out: i32): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  const end = left + rows * PITCH;
  do {
    const first = v128.load(right, Part.Values * 8);
    const second = v128.load(right, Part.Values * 8 + 16);
    const a = v128.load64_splat(left, Part.Weights * 8);
    a0 = f64x2.add(a0, f64x2.mul(a, first));
    a1 = f64x2.add(a1, f64x2.mul(a, second));
    const b = v128.load64_splat(left, Part.Weights * 8 + 8);
    b0 = f64x2.add(b0, f64x2.mul(b, first));
    b1 = f64x2.add(b1, f64x2.mul(b, second));
    const c = v128.load64_splat(left, Part.Weights * 8 + 16);
    c0 = f64x2.add(c0, f64x2.mul(c, first));
    c1 = f64x2.add(c1, f64x2.mul(c, second));
    const d = v128.load64_splat(left, Part.Weights * 8 + 24);
    d0 = f64x2.add(d0, f64x2.mul(d, first));
    d1 = f64x2.add(d1, f64x2.mul(d, second));
    left += PITCH;
    right += PITCH;
  } while (left !== end);
  inline.always(storeRow(out, a0, a1));
  inline.always(storeRow(out + PITCH, b0, b1));
  inline.always(storeRow(out + 2 * PITCH, c0, c1));
  inline.always(storeRow(out + 3 * PITCH, d0, d1));
}

function storeRow(out: i32, first: v128, second: v128): void {
  v128.store(out, first, Part.Mask * 8);
  v128.store(out, second, Part.Mask * 8 + 16);
}

export function multiply(rows: i32, leftWidth: i32, rightWidth: i32, lead: i32): void {
  for (let i = 0; i < leftWidth; i += 4) {
    for (let j = 0; j < rightWidth && j <= i + lead; j += 4) {
      inline.always(multiplyBlock(i * 8, j * 8, rows, i * PITCH + j * 8));
    }
  }
}

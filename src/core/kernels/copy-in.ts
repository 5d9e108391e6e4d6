import { copyRun, lastRun, storeIndex, type View } from '../tensor/index.js';
import { Part, Size } from './memory-map.js';
import type { Simd } from './workspace.js';

// A call of `set` costs about as much as copying this many values one by one.
const CALL_COST = 32;

/**
 * `gather` into a workspace, from index `to` of `target`. Strided and broadcast data is copied as it lies, a stretch of
 * many runs at a time, and made dense by a kernel. Masked moments take 3.7 times as long without that.
 */
export function copyIn(
  view: View,
  start: number,
  count: number,
  target: Float32Array | Float64Array,
  to: number,
  spread: Simd['spread'] | undefined,
): void {
  const { data } = view;
  const size = target.BYTES_PER_ELEMENT;
  const { length: runLength, step, axis } = lastRun(view, view.shape.length);
  const { length: runs, step: rowStep } = lastRun(view, axis);

  for (const end = start + count; start < end;) {
    const from = storeIndex(view, start);
    const length = Math.min(runLength - (start % runLength), end - start);
    const wholeRuns = Math.min(Math.floor((end - start) / runLength), runs - ((start / runLength) % runs));
    const rows = length < runLength || (step === 1 && length > 8 * CALL_COST) ? 1 : wholeRuns;
    const along = (length - 1) * step;
    const across = (rows - 1) * rowStep;
    const lowest = from + Math.min(along, 0) + Math.min(across, 0);
    const stretch = Math.abs(along) + Math.abs(across) + 1;
    const isCompact = stretch * size <= 16 * Size.Tile && stretch <= 8 * rows * length && rows * length >= CALL_COST;

    if (spread && isCompact && (step !== 1 || rows > 1)) {
      target.set(data.subarray(lowest, lowest + stretch), (Part.Stretch * 8) / size);
      spread(Part.Stretch * 8 + (from - lowest) * size, rows, rowStep * size, length, step * size, to * size, size);
    } else {
      for (let row = 0; row < rows; row++) copyRun(data, from + row * rowStep, step, length, target, to + row * length);
    }
    start += rows * length;
    to += rows * length;
  }
}

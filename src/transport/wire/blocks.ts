// Float64 values in fewer bytes, with no loss. Counts and low words are often constant, and extremes often float32.
import { formatError } from '../../core/checks/index.js';

const BLOCK_VALUES = 256;
// The byte before each block.
const CONSTANT = 0;
const FLOAT32 = 4;
const FLOAT64 = 8;

const blocksIn = (length: number): number => Math.ceil(length / BLOCK_VALUES);

export const mostBytesFor = (length: number): number => blocksIn(length) + 8 * length;

function widthOf(block: Float64Array): number {
  let isConstant = block.length > 1;
  let isFloat32 = true;
  for (let index = 0; index < block.length && (isConstant || isFloat32); index++) {
    isConstant &&= Object.is(block[index], block[0]);
    isFloat32 &&= Object.is(Math.fround(block[index]), block[index]);
  }
  return isConstant ? CONSTANT : isFloat32 ? FLOAT32 : FLOAT64;
}

/** Writes the values from `offset` on, and gives the offset after them. */
export function writeBlocks(values: Float64Array, view: DataView, offset: number): number {
  for (let start = 0; start < values.length; start += BLOCK_VALUES) {
    const block = values.subarray(start, start + BLOCK_VALUES);
    const width = widthOf(block);
    view.setUint8(offset++, width);
    const count = width === CONSTANT ? 1 : block.length;
    for (let index = 0; index < count; index++) {
      if (width === FLOAT32) view.setFloat32(offset, block[index], true);
      else view.setFloat64(offset, block[index], true);
      offset += width || 8;
    }
  }
  return offset;
}

/** Reads `length` values from `offset` on. It allocates only for as many as the bytes could hold. */
export function readBlocks(length: number, view: DataView, offset: number): { values: Float64Array; end: number } {
  const need = (bytes: number): void => {
    if (offset + bytes > view.byteLength) throw formatError(`expected ${length} values, got too few bytes for them`);
  };
  need(9 * Math.floor(length / BLOCK_VALUES));
  const values = new Float64Array(length);
  for (let start = 0; start < length; start += BLOCK_VALUES) {
    const end = Math.min(length, start + BLOCK_VALUES);
    need(1);
    const width = view.getUint8(offset++);
    if (width === CONSTANT) {
      need(8);
      values.fill(view.getFloat64(offset, true), start, end);
      offset += 8;
      continue;
    }
    if (width !== FLOAT32 && width !== FLOAT64) throw formatError(`expected a block of type 0, 4 or 8, got ${width}`);
    need(width * (end - start));
    for (let index = start; index < end; index++, offset += width) {
      values[index] = width === FLOAT32 ? view.getFloat32(offset, true) : view.getFloat64(offset, true);
    }
  }
  return { values, end: offset };
}

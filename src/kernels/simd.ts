import { binaryFor } from './generated/binary.js';

/**
 * Works down the columns of the tile, which come in groups of 4 neighbours. Group `g` starts at value
 * `start + g · groupPitch`, has `rows` (at least 1) that are `rowPitch` apart, and the slots of group `firstGroup + g`.
 */
export type Kernel = (
  start: number,
  groups: number,
  groupPitch: number,
  rows: number,
  rowPitch: number,
  firstGroup: number,
) => void;

/** The exports of ./assembly, compiled for one set of flags. */
export interface Simd {
  readonly sum: Kernel;
  /** Only the `Sums.Deviations` of `sum`, with no shift. */
  readonly total: Kernel;
  readonly powers: Kernel;
  readonly scale: Kernel;
  multiply(rows: number, leftWidth: number, rightWidth: number, lead: number): void;
  exponentiate(pairs: number, shift: number): void;
  spread(from: number, rows: number, rowStep: number, length: number, step: number, to: number, size: number): void;
}

/** `undefined` where WebAssembly has no SIMD, or a Content-Security-Policy forbids it. */
export function compileSimd(flags: number, memory: WebAssembly.Memory): Simd | undefined {
  try {
    const module = new WebAssembly.Module(binaryFor(flags));
    return new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Simd;
  } catch {
    return undefined;
  }
}

import { bytesOf } from './generated/binary.js';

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

/** The kernels of ./assembly, which scripts/generate/kernels.mjs compiles. */
export interface Simd {
  readonly sum: Kernel;
  /** `sum` with no shift and no squares. */
  readonly total: Kernel;
  readonly powers: Kernel;
  readonly scale: Kernel;
  multiply(rows: number, leftWidth: number, rightWidth: number, lead: number): void;
  exponentiate(pairs: number, shift: number): void;
  spread(from: number, rows: number, rowStep: number, length: number, step: number, to: number, size: number): void;
}

export interface Binary<Name extends keyof Simd> {
  readonly name: Name;
  readonly text: string;
}

/** The kernel for one set of flags. `undefined` where WebAssembly has no SIMD, or a Content-Security-Policy forbids it. */
export function compileSimd({ name, text }: Binary<keyof Simd>, flags: number, memory: WebAssembly.Memory): unknown {
  try {
    const module = new WebAssembly.Module(bytesOf(text, flags));
    return new WebAssembly.Instance(module, { env: { memory } }).exports[name];
  } catch {
    return undefined;
  }
}

import { Part, Size, Sums } from './memory-map.js';
import { compileSimd, type Binary, type Simd } from './simd.js';

/** A `Kernel` in JavaScript, for one column and its slot. */
export type ColumnKernel = (
  workspace: Workspace,
  start: number,
  rows: number,
  rowPitch: number,
  slot: number,
  flags: number,
) => void;

/** The memory of ./memory-map.ts. Nothing in it outlasts a call, and no user's code runs during one. */
export interface Workspace {
  readonly narrow: Float32Array;
  readonly wide: Float64Array;
  /** A kernel for these flags, unless JavaScript has to do. */
  readonly simdFor: <Name extends keyof Simd>(binary: Binary<Name>, flags: number) => Simd[Name] | undefined;
}

// Smaller inputs gain nothing from WebAssembly, so a program that has only those never compiles it.
const FEWEST_FOR_SIMD = 128;
const PAGE_BYTES = 65536;

let plain: Workspace | undefined;
let fastest: Workspace | undefined;

/** The workspace for an input of this many values. */
export function workspaceFor(size: number): Workspace {
  if (size < FEWEST_FOR_SIMD) return (plain ??= workspaceOn(new ArrayBuffer(Part.End * 8), () => undefined));
  return (fastest ??= startSimd() ?? workspaceFor(0));
}

function workspaceOn(buffer: ArrayBuffer, simdFor: Workspace['simdFor']): Workspace {
  const wide = new Float64Array(buffer);
  for (let group = Part.Blank; group < Part.End; group += Size.Group) {
    wide.fill(Infinity, group + Sums.Min, group + Sums.Max).fill(-Infinity, group + Sums.Max, group + Sums.Skipped);
  }
  return { narrow: new Float32Array(buffer), wide, simdFor };
}

function startSimd(): Workspace | undefined {
  try {
    const memory = new WebAssembly.Memory({ initial: Math.ceil((Part.End * 8) / PAGE_BYTES) });
    const compiled = new Map<object, unknown[]>();
    return workspaceOn(memory.buffer, (binary, flags) => {
      let byFlags = compiled.get(binary);
      if (byFlags === undefined) compiled.set(binary, (byFlags = []));
      if (!(flags in byFlags)) byFlags[flags] = compileSimd(binary, flags, memory);
      return byFlags[flags] as never;
    });
  } catch {
    // There is no WebAssembly, or no room for its memory.
    return undefined;
  }
}

/** Where the slot of a column is in `wide`. */
export const slotOf = (column: number): number => Part.Slots + (column >> 2) * Size.Group + (column & 3);

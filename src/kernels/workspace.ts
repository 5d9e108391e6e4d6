import { binary } from './generated/binary.js';
import { Part, Size, Sums } from './memory-map.js';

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
  flags: number,
) => void;

/** The same in JavaScript, for one column and its slot. */
export type ColumnKernel = (
  workspace: Workspace,
  start: number,
  rows: number,
  rowPitch: number,
  slot: number,
  flags: number,
) => void;

/** The exports of ./assembly. */
export interface Simd {
  readonly sum: Kernel;
  readonly scale: Kernel;
  spread(from: number, rows: number, rowStep: number, length: number, step: number, to: number, size: number): void;
}

/** The memory of ./memory-map.ts. Nothing in it outlasts a call, and no user's code runs during one. */
export interface Workspace {
  readonly narrow: Float32Array;
  readonly wide: Float64Array;
  readonly simd: Simd | undefined;
}

// Smaller inputs gain nothing from WebAssembly, so a program that has only those never compiles it.
const FEWEST_FOR_SIMD = 128;
const PAGE_BYTES = 65536;

let plain: Workspace | undefined;
let fastest: Workspace | undefined;

/** The workspace for an input of this many values. */
export function workspaceFor(size: number): Workspace {
  if (size < FEWEST_FOR_SIMD) return (plain ??= workspaceOn(new ArrayBuffer(Part.End * 8)));
  return (fastest ??= startSimd() ?? workspaceFor(0));
}

function workspaceOn(buffer: ArrayBuffer, simd?: Simd): Workspace {
  const wide = new Float64Array(buffer);
  for (let group = Part.Blank; group < Part.End; group += Size.Group) {
    wide.fill(Infinity, group + Sums.Min, group + Sums.Max).fill(-Infinity, group + Sums.Max, group + Sums.Skipped);
  }
  return { narrow: new Float32Array(buffer), wide, simd };
}

function startSimd(): Workspace | undefined {
  try {
    const module = new WebAssembly.Module(binary());
    const memory = new WebAssembly.Memory({ initial: Math.ceil((Part.End * 8) / PAGE_BYTES) });
    return workspaceOn(memory.buffer, new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Simd);
  } catch {
    // There is no WebAssembly, it has no SIMD, or a Content-Security-Policy forbids it.
    return undefined;
  }
}

/** Where the slot of a column is in `wide`. */
export const slotOf = (column: number): number => Part.Slots + (column >> 2) * Size.Group + (column & 3);

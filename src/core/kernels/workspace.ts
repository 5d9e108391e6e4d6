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
) => void;

/** The kernels of ./assembly, which scripts/generate/kernels.mjs compiles. */
export interface Simd {
  readonly sum: Kernel;
  readonly total: Kernel;
  readonly sumHigher: Kernel;
  readonly scale: Kernel;
  readonly scaleFloat32: Kernel;
  multiply(rows: number, leftWidth: number, rightWidth: number, lead: number): void;
  exponentiate(pairs: number, shift: number): void;
  countLogarithms(fours: number, perOctave: number, offset: number, doubt: number): number;
  mergeSums(features: number, pitch: number): number;
  pickRows(count: number, width: number): void;
  spread(from: number, rows: number, rowStep: number, length: number, step: number, to: number, size: number): void;
  scaleRows(size: number, features: number, inputScale: number, floor: number, clip: number, flags: number): void;
  smoothRow(count: number, means: number, lows: number, before: number, isNarrow: number): number;
  startSums(count: number, sums: number, isNarrow: number, words: number): number;
  addSums(count: number, sums: number, added: number, words: number): void;
  divideSums(count: number, newer: number, older: number, divisor: number, words: number): void;
}

export interface Binary<Name extends keyof Simd = keyof Simd> {
  readonly name: Name;
  readonly base64: string;
}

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
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly narrow: Float32Array;
  readonly wide: Float64Array;
  /** A kernel for these flags, unless JavaScript has to do. */
  readonly simdFor: <Name extends keyof Simd>(binary: Binary<Name>, flags?: number) => Simd[Name] | undefined;
}

// Smaller inputs gain nothing from WebAssembly, and a softmax of three classes takes 2.9 times as long by it.
export const FEWEST_FOR_SIMD = 128;
export const PAGE_BYTES = 65536;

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
  return {
    bytes: new Uint8Array(buffer),
    words: new Int32Array(buffer),
    narrow: new Float32Array(buffer),
    wide,
    simdFor,
  };
}

function startSimd(): Workspace | undefined {
  try {
    const memory = new WebAssembly.Memory({ initial: Math.ceil((Part.End * 8) / PAGE_BYTES) });
    return workspaceOn(memory.buffer, kernelsOn(memory));
  } catch {
    // There is no WebAssembly, or no room for its memory.
    return undefined;
  }
}

/** The kernels that work in a memory. Each is instantiated when it is first asked for. */
export function kernelsOn(memory: WebAssembly.Memory): Workspace['simdFor'] {
  const compiled = new Map<Binary, unknown[]>();
  return (binary, flags = 0) => {
    let variants = compiled.get(binary);
    if (variants === undefined) compiled.set(binary, (variants = instantiate(binary, memory)));
    return variants[flags] as never;
  };
}

/** A kernel's variants. None where WebAssembly has no SIMD, or a Content-Security-Policy forbids it. */
function instantiate({ base64 }: Binary, memory: WebAssembly.Memory): unknown[] {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  try {
    return Object.values(new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports);
  } catch {
    return [];
  }
}

/** Where the slot of a column is in `wide`. */
export const slotOf = (column: number): number => Part.Slots + (column >> 2) * Size.Group + (column & 3);

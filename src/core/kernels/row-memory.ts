import { Part } from './memory-map.js';
import { kernelsOn, PAGE_BYTES, workspaceFor, type Workspace } from './workspace.js';

export type RowSpace = Pick<Workspace, 'narrow' | 'wide' | 'simdFor'>;

/** Shorter rows stay in the cache, where copying them costs little. */
const FEWEST_FOR_OWN = 16384;
const MOST_OWN_BYTES = 2 ** 30;

/** Each `WebAssembly.Memory` reserves about 10 GB of address space, which the rest of the program needs too. */
let mostOwnMemories = 16;
let ownMemories = 0;
let collected: FinalizationRegistry<undefined> | undefined;

/** A tile, and this many float64s from `Part.Weights` on, if such a memory can be had. The collector frees it. */
function ownWorkspace(length: number): RowSpace | undefined {
  if (ownMemories >= mostOwnMemories || length * 8 > MOST_OWN_BYTES) return undefined;
  try {
    const pages = Math.ceil(((Part.Weights + length) * 8) / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const { buffer } = memory;
    (collected ??= new FinalizationRegistry(() => (ownMemories -= 1))).register(buffer, undefined);
    ownMemories += 1;
    return { narrow: new Float32Array(buffer), wide: new Float64Array(buffer), simdFor: kernelsOn(memory) };
  } catch {
    // V8 collects all garbage before each refusal, which many groups could not afford.
    mostOwnMemories = ownMemories;
    return undefined;
  }
}

/** Where a stretch of a row waits in the shared workspace. */
export type Staging = Part.Weights | Part.Mask;

/**
 * Holds rows of float64 that kernels update from one input to the next. Long rows get a WebAssembly memory of their
 * own, while there is one to be had. Any others are ordinary arrays, which pass through the shared workspace.
 */
export class RowMemory {
  readonly workspace: RowSpace;
  private readonly isOwn: boolean;
  private used: number = Part.Weights;

  /** For `rows` rows of this length, in all. */
  constructor(rows: number, length: number) {
    const own = length < FEWEST_FOR_OWN ? undefined : ownWorkspace(rows * length);
    this.workspace = own ?? workspaceFor(length);
    this.isOwn = own !== undefined;
  }

  /** Zeros. They take no memory before this call. */
  allocate(length: number): Float64Array {
    return this.isOwn ? this.workspace.wide.subarray(this.used, (this.used += length)) : new Float64Array(length);
  }

  /** Rows with these values, to be used in their place. */
  adopt(rows: Float64Array): Float64Array {
    if (!this.isOwn) return rows;
    const adopted = this.allocate(rows.length);
    adopted.set(rows);
    return adopted;
  }

  /** The address at which a kernel can write a row from `start` on. */
  addressOf(row: Float64Array, start: number, staging: Staging): number {
    return this.isOwn ? row.byteOffset + 8 * start : 8 * staging;
  }

  /** The address at which a kernel can read and write a stretch of a row. */
  load(row: Float64Array, start: number, length: number, staging: Staging): number {
    if (!this.isOwn) this.workspace.wide.set(row.subarray(start, start + length), staging);
    return this.addressOf(row, start, staging);
  }

  /** Keeps what a kernel wrote. */
  store(row: Float64Array, start: number, length: number, staging: Staging): void {
    if (!this.isOwn) row.set(this.workspace.wide.subarray(staging, staging + length), start);
  }
}

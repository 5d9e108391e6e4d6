// The scratch memory that all kernels work in. The AssemblyScript kernels import this file too.

/** The most values in a tile. With its copy on the way in, it stays in the processor's second cache. */
export const TILE = 32768;
/** The most columns that are worked on at once. Each has a slot: a few float64 fields, side by side in groups of 4. */
export const SLOTS = 2040;

// Where each part starts, in float64s. Kernels may read and write a vector past the end of a tile.
export const VALUES = 0;
export const WEIGHTS = VALUES + TILE + 8;
export const MASK = WEIGHTS + TILE + 8;
/** A stretch of a strided tensor as it lies in memory, before it is made dense. */
export const STRETCH = MASK + TILE + 8;
export const GROUPS = STRETCH + 2 * TILE + 8;
/** The float64s in a group of 4 slots. */
export const GROUP = 32;
export const END = GROUPS + 8 * SLOTS;

// The fields of a slot while moments are summed, as offsets from it.
export const SHIFT = 0;
export const TOTAL = 4;
export const SUM = 8;
export const SQUARES = 12;
export const LOWEST = 16;
export const HIGHEST = 20;
export const SKIPPED = 24;
/** The sum of the values themselves, scaled down so that it cannot overflow. */
export const SMALL_SUM = 28;

// The fields of a slot for `clamp((x · FACTOR − CENTER) / SPREAD · GAIN + BASE, ±CLIP)`.
export const CENTER = 0;
export const SPREAD = 4;
export const GAIN = 8;
export const BASE = 12;
export const FACTOR = 16;
export const CLIP = 20;

// The flags that a kernel takes.
/** The values are float32, not float64. Weights and masks are always float64. */
export const NARROW = 1;
export const SHIFTED = 2;
export const WEIGHTED = 4;
export const MASKED = 8;
export const SKIPPING = 16;
export const CLIPPED = 32;

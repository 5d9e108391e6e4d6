// The scratch memory that all kernels work in. The AssemblyScript kernels import this file too. These are const enums
// as the build inlines those, while V8 loads an imported constant anew at every use.

export const enum Size {
  /** The most values in a tile, which then stays in the processor's second cache. */
  Tile = 32768,
  /** The most columns that are worked on at once. Each has a slot of float64 fields. */
  Slots = 2040,
  /** The float64s in a group of 4 slots, which lie side by side in each field. */
  Group = 40,
}

/** Where each part starts, in float64s. Kernels may read and write two vectors past the end of a tile. */
export const enum Part {
  /** Mid-page: large arrays start just past a page's start, and a copy between such near offsets is 3 times slower. */
  Values = 258,
  Weights = Values + Size.Tile + 8,
  Mask = Weights + Size.Tile + 8,
  /** A stretch of a strided tensor as it lies in memory, before it is made dense. */
  Stretch = Mask + Size.Tile + 8,
  Slots = Stretch + 2 * Size.Tile + 8,
  /** Slots that have summed nothing, to copy from. */
  Blank = Slots + (Size.Group * Size.Slots) / 4,
  End = Blank + (Size.Group * Size.Slots) / 4,
}

/** The fields of a slot while moments are summed, as offsets from it. */
export const enum Sums {
  Shift = 0,
  Weight = 4,
  Deviations = 8,
  Squares = 12,
  Min = 16,
  Max = 20,
  Skipped = 24,
  /** The sum of the values themselves, scaled down so that it cannot overflow. */
  Small = 28,
  Cubes = 32,
  Fourths = 36,
}

/** The moments of F features are one Float64Array of rows, each F long: row R of feature f is at `R * F + f`. */
export const enum Row {
  Weight,
  Mean,
  Min,
  Max,
  WeightLow,
  MeanLow,
  /** The weighted sum of squared deviations from the mean. */
  M2,
  M2Low,
  /** The sums of cubes and of fourth powers, in a table that has two rows more. */
  M3,
  M4,
}

/** How many times the squares around a shift may exceed what is left of them around the mean. */
export const enum Cancellation {
  /** 4 bits may cancel. */
  Squares = 16,
  /** Where fourth powers are summed too, of which twice as many bits cancel. */
  Fourths = 4,
}

/** Some columns of a matrix product: the left factor in `Weights`, the right in `Values`, and the result in `Mask`. */
export const enum Panel {
  Width = 128,
  /** Not a power of two, at which rows would compete for the same lines of the cache. */
  Pitch = Width + 8,
}

/** Where things are while values are counted by their logarithms, in units of 32 bits. */
export const enum Logarithms {
  /** Of each sign. */
  MostKeys = Size.Tile - 1,
  /** The count of the key 0, in the middle of `Weights`. */
  Zero = 2 * Part.Weights + Size.Tile,
  /** Each of these has four lanes. */
  Least = 2 * Part.Mask,
  Most = Least + 4,
  BelowLowest = Most + 4,
  Highest = BelowLowest + 4,
  Listed = Highest + 4,
}

/** While logits are exponentiated, `Weights` starts with the powers 2^(k / Count). */
export const enum Roots {
  Bits = 8,
  Count = 1 << Bits,
}

/** The fields of a slot for `clamp((x · Factor − Center) / Spread · Gain + Base, ±Clip)`. */
export const enum Scale {
  Factor = 0,
  Center = 4,
  Spread = 8,
  Gain = 12,
  Base = 16,
  Clip = 20,
  /** Four float32 fields of the group, for `(x − center) · (high + low) + rest`. */
  Narrow = 24,
  /** The result where `(x · Factor − Center) / Spread` is 1. It is never needed beside `Narrow`. */
  Top = Narrow,
  /** The least result, in place of `−Clip`. Like `Top`, it is read only under `Flag.Pinned`. */
  Floor = Narrow + 4,
}

/** They number the variants of a kernel, so each kernel's are the lowest bits. */
export const enum Flag {
  /** The values are float32, not float64. Weights and masks are always float64. */
  Narrow = 1,
  Masked = 2,
  Weighted = 4,
  Skipping = 8,
  /** `Gain + Base` rounds past the top, or the clip is lopsided: use `Top` and `Floor`, which takes 1.3 times as long. */
  Pinned = Weighted,
  /** The sums overflow, so that `Sums.Small` is needed. No variant has it, so JavaScript takes over. */
  Overflowing = 16,
  /** `Sums.Cubes` and `Sums.Fourths` are needed. It numbers no variant, as those have a kernel of their own. */
  Higher = 32,
  /** Within a kernel: the shifts of these columns are 0. */
  Unshifted = 64,
}

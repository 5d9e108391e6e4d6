import type { SnapshotBase } from '../../core/engine/index.js';
import type { TensorLike } from '../../core/tensor/index.js';

/** What is counted. `1`, `'1'` and `true` are three categories. */
export type Category = string | number | boolean;

/** One sample. `null` and NaN are missing, and so is `undefined` in a list. */
export type CategorySample = Category | bigint | null | undefined;

/** One sample, or a list or tensor of them. */
export type CategorySamples = CategorySample | readonly CategorySample[] | TensorLike;

/** How often each category came. It is exact while `distinct` is at most `maxCategories`. */
export interface Categories extends SnapshotBase {
  readonly kind: 'categories';
  /** The weight of the samples that were `null` or NaN. It is part of `count`. */
  readonly missing: number;
  /** Heaviest first, and at most `maxCategories`. Text over 256 characters is cut there, and ends in a hash of it all. */
  readonly categories: readonly Category[];
  /** The weight of each: its count, without `weight` or `decay`. It is never too high. */
  readonly weights: readonly number[];
  /** How many different categories came: within 5 % past `maxCategories`. A window forgets them, and decay does not. */
  readonly distinct: number;
  /** The most that a weight is too low by, or that an unlisted category has: at most 2 · `count` / `maxCategories`. */
  readonly maxError: number;
  readonly maxCategories: number;
  /** Private: what merging and resuming need. */
  readonly exact: unknown;
}

/** The option that only categories have. */
export interface CategoriesOption {
  /** The most categories that are counted exactly, and that are kept. By default 1,024. */
  readonly maxCategories?: number;
}

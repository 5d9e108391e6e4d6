// From a value to its category, and from a category to its name.
import { hashOf } from './hash.js';
import type { Category, CategorySample } from './types.js';

const LONGEST_TEXT = 256;

/** What is left of longer text: its start, an ellipsis and 64 bits of hash. No whole text has this length. */
export const CUT_TEXT_LENGTH = LONGEST_TEXT + 17;

export const isCategory = (value: unknown): value is Category =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';

export const isCategorySample = (value: unknown): value is CategorySample =>
  isCategory(value) || value === null || value === undefined || typeof value === 'bigint';

function cut(text: string): string {
  const hash = [0, 1].map((seed) => hashOf(text, seed).toString(16).padStart(8, '0'));
  return `${text.slice(0, LONGEST_TEXT)}…${hash.join('')}`;
}

/** The category that a sample is counted under, or `undefined` if it is missing. */
export function toCategory(sample: CategorySample): Category | undefined {
  if (typeof sample === 'string') return sample.length > LONGEST_TEXT ? cut(sample) : sample;
  // Adding 0 makes −0 into 0.
  if (typeof sample === 'number') return Number.isNaN(sample) ? undefined : sample + 0;
  if (typeof sample !== 'bigint') return sample ?? undefined;
  // As numbers, large neighbours would round to one.
  return Number.isSafeInteger(Number(sample)) ? Number(sample) : toCategory(String(sample));
}

/** Booleans, then numbers, then text, each in rising order. It is the same in every locale. */
export function compareCategories(first: Category, second: Category): number {
  if (typeof first !== typeof second) return typeof first < typeof second ? -1 : 1;
  return first < second ? -1 : Number(first > second);
}

/** Empty or padded text, a quote at the start, a control character, or half a surrogate pair, which UTF-8 loses. */
const NEEDS_QUOTES = /^$|^["\s]|\s$|[\p{Cc}\p{Cs}]/u;

/** A different name for each. Text is in JSON's quotes only where it would be misread, as `"1"` is beside `1`. */
export function categoryNames(categories: readonly Category[]): string[] {
  const taken = new Set(categories.filter((category) => typeof category !== 'string').map(String));
  return categories.map((category) =>
    typeof category === 'string' && (taken.has(category) || NEEDS_QUOTES.test(category))
      ? JSON.stringify(category)
      : String(category),
  );
}

import { compareCategories } from './category.js';
import { addToRegisters, estimateDistinct, mergeRegisters, REGISTERS } from './distinct.js';
import type { Category } from './types.js';

/** The least normal float64. Below it a decayed weight would stop shrinking, and keep its place for ever. */
const SMALLEST_WEIGHT = 2 ** -1022;

const HINT_BITS = 14;

/** Where text like this was last found. All counters share it, as a hint is always checked. The `Map` alone takes 1.6 times as long. */
const hints = /* @__PURE__ */ new Int32Array(2 ** HINT_BITS);

/** From four characters, so that long text costs no more. Labels mostly differ at their ends. */
function hintOf(text: string): number {
  const { length } = text;
  if (length < 3) return length === 0 ? 0 : ((text.charCodeAt(0) << 7) ^ text.charCodeAt(length - 1)) % hints.length;
  const end = (text.charCodeAt(length - 3) << 14) ^ (text.charCodeAt(length - 2) << 7) ^ text.charCodeAt(length - 1);
  return Math.imul((length << 28) ^ (text.charCodeAt(0) << 21) ^ end, 0x9e3779b9) >>> (32 - HINT_BITS);
}

/** What a counter holds. A listed category's true weight is from its `weight` to that plus its `error`. */
export interface Counted {
  readonly categories: readonly Category[];
  readonly weights: readonly number[];
  /** For each category, the most that it can have had while it was not listed. */
  readonly errors: readonly number[];
  /** The most that an unlisted category has. */
  readonly maxError: number;
  /** Of the distinct count, once more categories have come than are kept. */
  readonly registers: Uint8Array | undefined;
}

/**
 * Weights by category, in bounded memory: the summary of Misra and Gries, whose bound holds under any merging (Agarwal
 * and others, 2012). Where they lower every weight, this raises `maxError`, so a category that stays listed is exact.
 */
export class CategoryCounter implements Counted {
  categories: Category[] = [];
  weights: number[] = [];
  errors: number[] = [];
  maxError = 0;
  registers: Uint8Array | undefined = undefined;
  private places = new Map<Category, number>();
  /** The categories from here on may still be slices of the input's text. */
  private detached = 0;
  /** The last result of `heaviestFirst`, which is nearly right for the next, and so is quick to sort. */
  private order: number[] = [];

  constructor(readonly maxCategories: number) {}

  get distinct(): number {
    if (this.registers === undefined) return this.categories.length;
    return Math.max(estimateDistinct(this.registers), this.maxCategories + 1);
  }

  /** The places of the categories. Equal weights go by category, so that the order of the data does not show. */
  heaviestFirst(): readonly number[] {
    const { categories, weights } = this;
    if (this.order.length > categories.length) this.order = [];
    while (this.order.length < categories.length) this.order.push(this.order.length);
    return this.order.sort((a, b) => weights[b] - weights[a] || compareCategories(categories[a], categories[b]));
  }

  /** Adds a weight above 0. */
  add(category: Category, weight: number): void {
    const place = typeof category === 'string' ? this.findText(category) : this.places.get(category);
    if (place !== undefined) {
      this.weights[place] += weight;
    } else {
      this.list(category, weight, this.maxError);
      this.keepToLimit();
    }
  }

  /** Copies the text that is new. A slice keeps all that it was cut from alive, such as a megabyte of a file. */
  detach(): void {
    const { categories, places } = this;
    for (; this.detached < categories.length; this.detached++) {
      const category = categories[this.detached];
      if (typeof category !== 'string') continue;
      const copy = JSON.parse(JSON.stringify(category)) as string;
      categories[this.detached] = copy;
      places.delete(category);
      places.set(copy, this.detached);
    }
  }

  merge(other: Counted): void {
    const { weights, errors, maxError } = this;
    const unshared = other.maxError > 0 ? new Set(errors.keys()) : undefined;
    other.categories.forEach((category, from) => {
      const place = this.places.get(category);
      if (place === undefined) return this.list(category, other.weights[from], maxError + other.errors[from]);
      weights[place] += other.weights[from];
      errors[place] += other.errors[from];
      unshared?.delete(place);
    });
    unshared?.forEach((place) => (errors[place] += other.maxError));
    this.maxError += other.maxError;
    if (other.registers !== undefined) mergeRegisters(this.startEstimating(), other.registers);
    this.detached = this.categories.length;
    this.keepToLimit();
  }

  scale(factor: number): void {
    const { weights, errors } = this;
    for (let place = 0; place < weights.length; place++) {
      weights[place] *= factor;
      errors[place] *= factor;
    }
    this.maxError *= factor;
    if (factor === 0) this.registers = undefined;
    if (weights.some((weight) => weight < SMALLEST_WEIGHT)) this.keep((place) => weights[place] >= SMALLEST_WEIGHT);
  }

  private findText(text: string): number | undefined {
    const hint = hintOf(text);
    const guess = hints[hint];
    if (guess < this.categories.length && this.categories[guess] === text) return guess;
    const place = this.places.get(text);
    if (place !== undefined) hints[hint] = place;
    return place;
  }

  private list(category: Category, weight: number, error: number): void {
    this.places.set(category, this.categories.length);
    this.categories.push(category);
    this.weights.push(weight);
    this.errors.push(error);
    if (this.registers !== undefined) addToRegisters(this.registers, category);
  }

  private startEstimating(): Uint8Array {
    if (this.registers !== undefined) return this.registers;
    this.registers = new Uint8Array(REGISTERS);
    for (const category of this.categories) addToRegisters(this.registers, category);
    return this.registers;
  }

  /** Keeps the heavier half, so that the next few hundred categories need no sorting. */
  private keepToLimit(): void {
    const { weights, errors, maxCategories } = this;
    if (weights.length <= maxCategories) return;
    this.startEstimating();
    const ceilings = new Float64Array(weights.length);
    for (let place = 0; place < weights.length; place++) ceilings[place] = weights[place] + errors[place];
    this.maxError = Math.max(this.maxError, ceilings.sort()[weights.length - 1 - (maxCategories >> 1)]);
    this.keep((place) => weights[place] + errors[place] > this.maxError);
  }

  private keep(isKept: (place: number) => boolean): void {
    const { categories, weights, errors, detached } = this;
    this.places = new Map();
    this.detached = 0;
    let length = 0;
    for (let place = 0; place < categories.length; place++) {
      if (!isKept(place)) continue;
      this.places.set(categories[place], length);
      categories[length] = categories[place];
      weights[length] = weights[place];
      errors[length++] = errors[place];
      if (place < detached) this.detached = length;
    }
    categories.length = weights.length = errors.length = length;
  }
}

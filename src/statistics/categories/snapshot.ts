// Between the private counter and the `Categories` that users see.
import { checkWhole, type Layout, type Summary } from '../../core/engine/index.js';
import { CategoryCounter, type Counted } from './category-counter.js';
import type { Categories } from './types.js';

export interface CategorySummary extends Summary {
  /** One total, of the missing samples too. */
  readonly counts: Float64Array;
  missing: number;
  readonly counter: CategoryCounter;
}

export function summaryOf(maxCategories: number, count = 0, missing = 0, counted?: Counted): CategorySummary {
  const counter = new CategoryCounter(maxCategories);
  if (counted !== undefined) counter.merge(counted);
  return { skipped: 0, counts: Float64Array.of(count), missing, counter };
}

export function snapshotCategories({ counts, missing, counter }: CategorySummary, layout: Layout): Categories {
  const { categories, weights, errors, registers } = counter;
  const order = counter.heaviestFirst();
  return {
    kind: 'categories',
    count: counts[0],
    effectiveCount: counts[0],
    missing,
    categories: order.map((place) => categories[place]),
    weights: order.map((place) => weights[place]),
    distinct: counter.distinct,
    maxError: counter.maxError,
    maxCategories: counter.maxCategories,
    skipped: 0,
    featureAxis: layout.featureAxis,
    exact: { errors: order.map((place) => errors[place]), registers: registers?.slice() },
  };
}

export function countedOf({ categories, weights, maxError, exact }: Categories): Counted {
  const { errors, registers } = (exact ?? {}) as Counted;
  checkWhole(errors?.length === categories.length && (registers === undefined || ArrayBuffer.isView(registers)));
  return { categories, weights, errors, maxError, registers };
}

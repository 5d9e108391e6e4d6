export { categoryNames, compareCategories, isCategorySample, toCategory } from './category.js';
export type { CategoryBatch } from './reader.js';
export type { CategorySummary } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';

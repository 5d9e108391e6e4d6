export { thinHeatPanel } from './density-panels.js';
export * from './depict.js';
export type { Depiction } from './depiction.js';
export { depictDrift, isDrift } from './kinds/drift.js';
export { depictLoggedHistogram } from './kinds/histogram.js';
export * from './picture.js';
export * from './statistic-history.js';

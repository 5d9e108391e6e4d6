export { REGRESSION_FIGURES, regressionKind } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';

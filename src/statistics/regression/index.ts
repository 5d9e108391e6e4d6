export { REGRESSION_FIGURES, regressionForm, regressionKind } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';

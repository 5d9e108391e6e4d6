export { ScoreSelection } from './selection.js';
export * from './statistic.js';
export type * from './types.js';

export * from './moments.js';
export * from './moments-from.js';
export * from './running-moments.js';
export { shapeOfMoments, type MomentSummary } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';
export * from './windowed-mean-class.js';

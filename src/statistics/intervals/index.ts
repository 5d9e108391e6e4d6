export { confidenceInterval, type ConfidenceInterval, type IntervalOptions } from './confidence-interval.js';
export * from './with-intervals.js';

export * from './log-summary.js';
export { metricFigures } from './series.js';

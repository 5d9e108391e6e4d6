export * from './curves.js';
export { classificationMetrics, type ClassificationMetrics, type MetricsOptions } from './metrics.js';
export { confusionMatrix, outcomesOf } from './outcomes.js';
export * from './statistic.js';
export { hasMatrix } from './summary.js';
export { checkTask, refuseUnusedOptions, taskRules } from './task.js';
export type { Classification, Labels, TaskOptions } from './types.js';

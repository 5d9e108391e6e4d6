export * from './define.js';
export * from './statistic.js';

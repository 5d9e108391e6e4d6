export * from './from-fit.js';
export * from './from-fit-dataset.js';
export type { FitEntry } from './watch-fit.js';

export { fromFit } from '../tfjs/from-fit.js';
export { fromFitDataset } from '../tfjs/from-fit-dataset.js';
export { keepBest } from '../tfjs/keep-best.js';
export type { FitDatasetModel } from '../tfjs/from-fit-dataset.js';
export type { FitEntry, FitOptions } from '../tfjs/watch-fit.js';
export type { FitModel } from '../tfjs/from-fit.js';
export type { LogEntry } from '../runs/log-entry.js';
export type { StoppingState } from '../training/index.js';
export type { TrainingRun } from '../../operators/plumbing/shared-run.js';

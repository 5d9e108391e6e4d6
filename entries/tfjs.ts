export { fromFit, fromFitDataset } from '../integrations/tfjs/index.js';
export type { FitDatasetModel, FitModel } from '../integrations/tfjs/index.js';
export type { LogEntry } from '../src/training/log-entry.js';

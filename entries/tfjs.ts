export { fromFit, fromFitDataset } from '../integrations/tfjs/index.js';
export type { FitDatasetModel, FitEntry, FitModel } from '../integrations/tfjs/index.js';
export type { LogEntry } from '../src/training/log-entry.js';

// Statistics
export { mergeStats, type MergeStatsOptions } from '../../operators/merge-stats.js';
export { scanCategories, type ScanCategoriesOptions } from '../../operators/scan-categories.js';
export { scanClassification, type ScanClassificationOptions } from '../../operators/scan-classification.js';
export { scanComparison, type ScanComparisonOptions } from '../../operators/scan-comparison.js';
export { scanCovariance, type ScanCovarianceOptions } from '../../operators/scan-covariance.js';
export { scanDistribution, type ScanDistributionOptions } from '../../operators/scan-distribution.js';
export { scanHistogram, type ScanHistogramOptions } from '../../operators/scan-histogram.js';
export { scanMoments, type ScanMomentsOptions } from '../../operators/scan-moments.js';
export { scanProfile, type ScanProfileOptions } from '../../operators/scan-profile.js';
export { scanQuantiles, type ScanQuantilesOptions } from '../../operators/scan-quantiles.js';
export { scanRegression, type ScanRegressionOptions } from '../../operators/scan-regression.js';
export { scanStats, type CustomScanOptions } from '../../operators/scan-stats.js';
export { smoothedMean } from '../../operators/smoothed-mean.js';
export { windowedMean } from '../../operators/windowed-mean.js';
export type { CustomStatistic, MeanOptions } from '../statistics/index.js';
export type { Emit, Grouping } from '../core/engine/index.js';

// Scaling
export { destandardize } from '../../operators/destandardize.js';
export { standardizeOnline } from '../../operators/standardize-online.js';
export { standardize } from '../../operators/standardize.js';
export type { StandardizeOnlineOptions, StandardizeOptions } from '../scaling/index.js';

// Training loops
export { checkShape } from '../../operators/check-shape.js';
export { detectDrift, type DriftOptions } from '../../operators/detect-drift.js';
export { detectSpikes, type SpikeOptions } from '../../operators/detect-spikes.js';
export { diagnose, type DiagnoseOptions } from '../../operators/diagnose.js';
export { earlyStopping, type StoppingOptions } from '../../operators/early-stopping.js';
export {
  evaluateBatches,
  type BatchResult,
  type EvaluateOptions,
  type Evaluation,
} from '../../operators/evaluate-batches.js';
export { fromLoop } from '../../operators/from-loop.js';
export type { TrainingRun } from '../../operators/plumbing/shared-run.js';
export { readTensors, type ReadTensorsOptions } from '../../operators/read-tensors.js';
export { throttleLatest } from '../../operators/throttle-latest.js';
export type { ExpectedShape, ShapeOptions } from '../tensor-tools/assert-shape.js';
export type { Drift, DriftCause } from '../drift/verdict.js';
export type { Finding, Problem } from '../training/finding.js';
export type { Spike, StoppingState, TensorsRead } from '../training/index.js';

// Threads
export { fromPort } from '../../operators/from-port.js';
export type { Port } from '../transport/ports/protocol.js';
export { postStats } from '../../operators/post-stats.js';

export * from './operators.js';

// Values
export { toFeatures, toNdarray } from '../core/tensor/index.js';
export type {
  FeatureAxis,
  Figure,
  FiguresOf,
  Input,
  NumberArray,
  RankedNdArray,
  TensorLike,
  Value,
} from '../core/tensor/index.js';

// Statistics
export {
  combineStats,
  compareDistributions,
  correlation,
  defineStatistic,
  moments,
  momentsFrom,
  parseStats,
  quantile,
  RunningMoments,
  sampleVariance,
  serializeStats,
  WindowedMean,
} from '../statistics/index.js';
export type {
  AnySnapshot,
  AnyStats,
  Comparison,
  Covariance,
  CustomSnapshot,
  Distribution,
  HigherMoments,
  Histogram,
  Moments,
  MomentsOf,
  MomentsOptions,
  Quantiles,
  RunningMomentsOptions,
  Snapshot,
  StatisticDefinition,
  Stats,
} from '../statistics/index.js';
export type { Run, SampleWindow, TimeDecay, TimeWindow } from '../core/engine/index.js';

// Evaluation
export {
  calibrationCurve,
  classificationMetrics,
  confusionMatrix,
  precisionRecallCurve,
  rocCurve,
} from '../statistics/index.js';
export type { Classification, ClassificationMetrics, Regression } from '../statistics/index.js';

// Tables
export { preprocessor, type Preprocessor, type PreprocessorOptions } from '../scaling/index.js';
export type { Categories, Category, ColumnType, Profile, ProfileColumn, TableCell } from '../statistics/index.js';

// Uncertainty
export { confidenceInterval, rankingMetrics } from '../statistics/index.js';
export type {
  ConfidenceInterval,
  IntervalOptions,
  PairedComparison,
  RankedQuery,
  RankingMetrics,
} from '../statistics/index.js';

// Scaling
export { minMaxScaler, robustScaler, standardScaler } from '../scaling/index.js';
export type {
  MinMaxScalerOptions,
  RobustScalerOptions,
  Scaled,
  Scaler,
  StandardScalerOptions,
  TransformOptions,
} from '../scaling/index.js';

// Training loops
export { batches } from '../training/index.js';
export type { Batch, Batches, BatchOptions, DataSet } from '../training/index.js';
export { summarizeLayers } from '../training/layers/index.js';
export type { Layers, LayerStats, LayerTensors } from '../training/layers/index.js';
export type { LogEntry } from '../runs/log-entry.js';

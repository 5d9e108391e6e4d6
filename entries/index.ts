export * from './operators.js';

// Values
export { toFeatures, toNdarray } from '../src/tensor/index.js';
export type {
  FeatureAxis,
  Figure,
  FiguresOf,
  Input,
  NumberArray,
  RankedNdArray,
  TensorLike,
  Value,
} from '../src/tensor/index.js';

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
} from '../src/statistics/index.js';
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
  Run,
  RunningMomentsOptions,
  SampleWindow,
  Snapshot,
  StatisticDefinition,
  Stats,
  TimeDecay,
  TimeWindow,
} from '../src/statistics/index.js';

// Evaluation
export {
  calibrationCurve,
  classificationMetrics,
  confusionMatrix,
  precisionRecallCurve,
  rocCurve,
} from '../src/statistics/index.js';
export type { Classification, ClassificationMetrics, Regression } from '../src/statistics/index.js';

// Scaling
export { minMaxScaler, robustScaler, standardScaler } from '../src/scaling/index.js';
export type {
  MinMaxScalerOptions,
  RobustScalerOptions,
  Scaled,
  Scaler,
  StandardScalerOptions,
  TransformOptions,
} from '../src/scaling/index.js';

// Training loops
export { batches } from '../src/training/index.js';
export type { Batch, Batches, BatchOptions, DataSet } from '../src/training/index.js';
export type { LogEntry } from '../src/training/log-entry.js';

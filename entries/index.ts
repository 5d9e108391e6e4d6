export { toNdarray } from '../src/tensor/index.js';
export type { LogEntry } from '../src/training/log-entry.js';
export { batches } from '../src/training/index.js';
export type { Batch, BatchDtype, BatchDtypes, Batches, BatchOptions, DataSet } from '../src/training/index.js';
export * from './operators.js';
export { minMaxScaler, standardScaler } from '../src/scaling/index.js';
export type {
  MinMaxScalerOptions,
  Scaled,
  Scaler,
  ScalerOptions,
  StandardScalerOptions,
  TransformOptions,
} from '../src/scaling/index.js';
export {
  combineStats,
  moments,
  momentsFrom,
  parseStats,
  RunningMoments,
  sampleVariance,
  serializeStats,
  WindowedMean,
} from '../src/stats/index.js';
export type {
  HigherMoments,
  Moments,
  MomentsOf,
  MomentsOptions,
  MomentsSource,
  NonFinite,
  Run,
  RunningMomentsOptions,
  SampleWeights,
  Snapshot,
  Stats,
  TimeWindow,
  Weights,
} from '../src/stats/index.js';
export type {
  FeatureAxis,
  FeatureAxisOption,
  Figure,
  FiguresOf,
  Input,
  RankedNdArray,
  TensorLike,
  Value,
} from '../src/tensor/index.js';
export { robustScaler, type RobustScalerOptions } from '../src/scaling/index.js';
export { correlation, quantile } from '../src/stats/index.js';
export type { Covariance, CovarianceOf, Histogram, HistogramOf, Quantiles, QuantilesOf } from '../src/stats/index.js';

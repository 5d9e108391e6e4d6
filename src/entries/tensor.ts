export {
  addBatchAxis,
  assertShape,
  clampBounds,
  fill,
  formatShape,
  mean,
  shapeSize,
  std,
  sum,
  totalSize,
  variance,
  varianceGradient,
} from '../tensor-tools/index.js';
export type { ExpectedShape, ReduceOptions, ShapeOptions, VarianceOptions } from '../tensor-tools/index.js';

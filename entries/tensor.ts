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
} from '../src/tensor-tools/index.js';
export type { ExpectedShape, ReduceOptions, ShapeOptions, VarianceOptions } from '../src/tensor-tools/index.js';

export {
  addBatchAxis,
  assertShape,
  clampBounds,
  fill,
  formatShape,
  shapeSize,
  totalSize,
} from '../src/tensor-tools/index.js';
export type { ExpectedShape, ShapeOptions, ShapePattern } from '../src/tensor-tools/index.js';
export { mean, std, sum, variance, varianceGradient } from '../src/tensor-tools/index.js';
export type { Reduced, ReducedAxis, ReduceOptions, VarianceOptions } from '../src/tensor-tools/index.js';
export type {
  Float64NdArray,
  NestedArray,
  NumberArray,
  OnnxTensor,
  StridedTensor,
  TypedArray,
} from '../src/tensor/index.js';

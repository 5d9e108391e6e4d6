export { addBatchAxis } from '../tensor-tools/add-batch-axis.js';
export { assertShape, type ExpectedShape, type ShapeOptions } from '../tensor-tools/assert-shape.js';
export { clampBounds } from '../tensor-tools/clamp-bounds.js';
export { fill } from '../tensor-tools/fill.js';
export type { ReduceOptions, VarianceOptions } from '../tensor-tools/read-reduction.js';
export { mean, std, sum, variance, varianceGradient } from '../tensor-tools/reductions.js';
export { formatShape, shapeSize, totalSize } from '../tensor-tools/shapes.js';

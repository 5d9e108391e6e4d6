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

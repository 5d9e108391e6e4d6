export { fromLoop } from '../operators/from-loop.js';
export { throttleLatest } from '../operators/throttle-latest.js';
export { checkShape } from '../operators/check-shape.js';
export type { ExpectedShape, ShapeOptions, ShapePattern } from '../src/tensor-tools/index.js';
export { earlyStopping, type StoppingOptions } from '../operators/early-stopping.js';
export type { ScalarInput } from '../operators/map-numbers.js';
export { readTensors, type ReadTensorsOptions } from '../operators/read-tensors.js';
export type { StoppingRule, StoppingState, TensorsRead } from '../src/training/index.js';

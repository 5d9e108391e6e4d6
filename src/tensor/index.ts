export * from './elements.js';
export * from './ndarray.js';
export * from './read.js';
export * from './shape.js';
export type * from './types.js';
export * from './view.js';

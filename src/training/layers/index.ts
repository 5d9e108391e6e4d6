export * from './summarize-layers.js';
export type * from './types.js';
export * from './check-layers.js';

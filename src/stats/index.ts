export * from './core/index.js';
export * from './kinds.js';
export * from './means/index.js';
export * from './merging/index.js';
export * from './moments/index.js';
export * from './storage/index.js';

export { readFrame } from './frame.js';
export * from './parts.js';
export * from './stats.js';

export * from './live-scaling.js';
export * from './min-max-scaler.js';
export * from './online-scaling.js';
export * from './options.js';
export * from './plan.js';
export * from './rescaler.js';
export * from './robust-scaler.js';
export * from './standard-scaler.js';
export type * from './types.js';

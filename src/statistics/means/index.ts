export * from './smoothed.js';
export * from './windowed.js';

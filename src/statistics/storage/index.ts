export * from './json.js';
export * from './stored.js';
export * from './envelope.js';

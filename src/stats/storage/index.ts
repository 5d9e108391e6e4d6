export * from './json.js';
export * from './stored.js';

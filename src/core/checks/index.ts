export * from './errors.js';
export * from './later-values.js';
export * from './list-names.js';
export * from './options.js';
export * from './records.js';
export * from './secrets.js';

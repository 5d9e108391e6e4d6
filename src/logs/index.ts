export * from './encode-event.js';
export { encodeJsonEntry } from './json-entry.js';
export * from './log-parser.js';
export * from './options.js';
export { tryJson } from './parse-json.js';
export * from './repeat-filter.js';
export * from './entry-maker.js';
export * from './run-details.js';

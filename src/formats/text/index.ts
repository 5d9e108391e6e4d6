export * from './byte-queue.js';
export { decodeText } from './encoding.js';
export * from './line-reader.js';
export * from './parse-json.js';

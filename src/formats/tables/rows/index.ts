export { readDelimitedRows, type TablePart } from './delimited-rows.js';
export { JSON_HEAD, jsonEncoding, readJsonRows } from './json-rows.js';
export * from './options.js';
export * from './row-table.js';
export { jsonBlocks } from './json-blocks.js';
export { isCode, isNoValue } from './column-reader.js';

export { cellValue, isMissing } from './cell-value.js';
export * from './find-columns.js';
export * from './options.js';
export * from './positions.js';
export * from './read-table.js';
export { isRemark } from './row-splitter.js';
export type { SampleRow } from './sample-rows.js';
export * from './slice.js';
export * from './table-reader.js';

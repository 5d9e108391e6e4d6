export { isMissingCell, toCategorySample } from './cell.js';
export { someColumnTypes } from './column-type.js';
export { columnListReader, type RowBatch } from './reader.js';
export * from './statistic.js';
export type * from './types.js';

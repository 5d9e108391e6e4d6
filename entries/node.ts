export { readBatches, type ReadBatchesOptions } from '../integrations/node/read-batches.js';
export { readLog, type ReadLogOptions } from '../integrations/node/read-log.js';
export { writeLog } from '../integrations/node/write-log.js';
export { writeTensorBoard } from '../integrations/node/write-tensor-board.js';
export type { Loggable } from '../src/formats/logs/index.js';
export type { TableOptions } from '../src/formats/table/index.js';
export type { LogEntry } from '../src/training/log-entry.js';

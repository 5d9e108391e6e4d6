export { readBatches, type ReadBatchesOptions } from '../integrations/node/read-batches.js';

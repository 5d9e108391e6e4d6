export { readBatches, type ReadBatchesOptions } from '../integrations/node/data/read-batches.js';
export { readColumns } from '../integrations/node/data/read-columns.js';
export { readLog, type ReadLogOptions } from '../integrations/node/logs/read-log.js';
export { readParams } from '../integrations/node/logs/read-params.js';
export { writeLog } from '../integrations/node/logs/write-log.js';
export { writeTensorBoard } from '../integrations/node/logs/write-tensor-board.js';
export type { Loggable } from '../src/logs/index.js';
export type { TableOptions } from '../src/formats/table/index.js';
export type { HistogramLogEntry, LogEntry, LoggedHistogram } from '../src/training/log-entry.js';
export { checkpoint, type CheckpointOptions } from '../integrations/node/stats/checkpoint.js';
export { loadStats } from '../integrations/node/stats/load-stats.js';
export { saveStats, type SaveStatsOptions } from '../integrations/node/stats/save-stats.js';
export type { EncodeStatsOptions, MeanAndStd, StatsFormat } from '../src/formats/index.js';
export {
  serveDashboard,
  type DashboardServer,
  type ServeDashboardOptions,
} from '../integrations/node/dashboard-server/serve-dashboard.js';
export type { DashboardStreams, DashboardValue } from '../integrations/dashboard/index.js';

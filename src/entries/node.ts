export { readBatches, readColumns, type ReadBatchesOptions } from '../node/data/read-batches.js';
export { readRows, type ReadRowsOptions } from '../node/data/read-rows.js';
export { readLog, type ReadLogOptions } from '../runs/disk/read-log.js';
export { readParams } from '../runs/disk/read-params.js';
export { recordRun, type RecordRunOptions } from '../node/runs/record-run.js';
export { writeLog } from '../runs/disk/write-log.js';
export { writeTensorBoard } from '../runs/disk/write-tensor-board.js';
export type { Loggable } from '../runs/logs/entry-maker.js';
export type { TableOptions } from '../formats/tables/index.js';
export type { HistogramLogEntry, LogEntry, LoggedHistogram } from '../runs/log-entry.js';
export { checkpoint, type CheckpointOptions } from '../node/stats/checkpoint.js';
export { loadStats } from '../node/stats/load-stats.js';
export { saveStats, type SaveStatsOptions } from '../node/stats/save-stats.js';
export type { EncodeStatsOptions, StatsFormat } from '../formats/stats/encode-stats.js';
export type { MeanAndStd } from '../formats/stats/pair.js';
export {
  serveDashboard,
  type DashboardServer,
  type ServeDashboardOptions,
} from '../dashboard/server/serve-dashboard.js';
export type { DashboardStreams, DashboardValue } from '../dashboard/recording/record-streams.js';

// What the command uses.
export { serveDashboard } from './dashboard-server/serve-dashboard.js';
export { ArrayFile } from './data/array-file.js';
export { fileError, withinFile } from './files/file-error.js';
export { Input, withInput } from './files/input.js';
export { writeAtomically } from './files/write-atomically.js';
export { findRuns, type Run } from './logs/find-runs.js';
export { logStream } from './logs/log-stream.js';
export { reduceLog } from './logs/reduce-log.js';
export { RunFinder } from './logs/run-finder.js';
export { readStats } from './stats/load-stats.js';
export { formatOfName } from './stats/save-stats.js';
export { tableBlocks } from './data/table-blocks.js';

// What the command uses.
export { serveDashboard } from './dashboard-server/serve-dashboard.js';
export { ArrayFile } from './data/array-file.js';
export { fileError, withinFile } from './files/file-error.js';
export { Input, withInput } from './files/input.js';
export { writeAtomically } from './files/write-atomically.js';
export { identityOf, targetOf } from './logs/disk-folder.js';
export { findRuns, type Run } from './logs/find-runs.js';
export { logStream, type LogStreamOptions } from './logs/log-stream.js';
export { lookAgain } from './logs/path-watcher.js';
export { reduceLog } from './logs/reduce-log.js';
export { factsBeside, FactSheet, firstFacts, whenWritten } from './logs/run-facts.js';
export { keepSearching, LONGEST_REST_MS, searchRuns } from './logs/run-finder.js';
export { placeUnder, RunNames, type RunPlace } from './logs/run-names.js';
export { readStats } from './stats/load-stats.js';
export { formatOfName } from './stats/save-stats.js';
export { tableBlocks } from './data/table-blocks.js';

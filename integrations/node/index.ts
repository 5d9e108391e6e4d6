export { fileError, withinFile } from './files/file-error.js';
export { Input } from './files/input.js';
export { ArrayFile } from './data/array-file.js';
export { toPath } from './files/path.js';
export { logStream, type LogStreamOptions } from './logs/log-stream.js';
export { RunFinder } from './logs/run-finder.js';
export { readStats } from './stats/load-stats.js';
export { formatOfName } from './stats/save-stats.js';
export { writeAtomically } from './files/write-atomically.js';
export {
  serveDashboard,
  type DashboardServer,
  type ServeDashboardOptions,
} from './dashboard-server/serve-dashboard.js';

export { fileError, withinFile } from './file-error.js';
export { Input } from './input.js';
export { ArrayFile } from './array-file.js';
export { toPath } from './path.js';
export { logStream, type LogStreamOptions } from './log-stream.js';
export { RunFinder } from './run-finder.js';
export { readStats } from './load-stats.js';
export { formatOfName } from './save-stats.js';
export { writeAtomically } from './write-atomically.js';
export {
  serveDashboard,
  type DashboardServer,
  type ServeDashboardOptions,
} from './dashboard-server/serve-dashboard.js';

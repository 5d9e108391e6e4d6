import type { Folder, LogFormat } from '../log-format.js';
import type { RunStatus } from '../run-details.js';
import { TextLog } from '../text-log.js';

const METRICS = 'metrics.json';
const OUTPUT = 'cout.txt';
const STATUSES: Readonly<Record<string, RunStatus | undefined>> = {
  RUNNING: 'running',
  COMPLETED: 'finished',
  FAILED: 'failed',
  INTERRUPTED: 'failed',
  TIMEOUT: 'failed',
};

const isRun = ({ files }: Folder): boolean =>
  files.includes('run.json') && files.includes('config.json') && (files.includes(OUTPUT) || files.includes(METRICS));

/** A folder of Sacred's `FileStorageObserver`. What the run printed is its log only if it logged no metric. */
export const sacred: LogFormat = {
  matches: (_head, role) => role === METRICS || role === OUTPUT,
  open: (reading) => new TextLog(reading),
  filesOfRun(folder) {
    if (!isRun(folder)) return undefined;
    const hasMetrics = folder.files.includes(METRICS) && (folder.sizeOf(METRICS) ?? 0) > '{}\r\n'.length;
    const name = hasMetrics || !folder.files.includes(OUTPUT) ? METRICS : OUTPUT;
    return [{ name, role: name }];
  },
  owns: (folder, name) => [METRICS, OUTPUT, 'run.json', 'info.json'].includes(name) && isRun(folder),
  factsIn(folder) {
    if (!isRun(folder)) return undefined;
    // It is rewritten at each heartbeat, and may be caught half written.
    return { status: folder.read('run.json', (text) => STATUSES[/"status": *"(\w+)"/.exec(text)?.[1] ?? '']) };
  },
};

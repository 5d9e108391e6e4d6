import type { Folder, LogFormat } from '../log-format.js';
import type { RunStatus } from '../run-details.js';
import { TextLog } from '../text-log.js';

const METRICS = 'metrics.json';
const INFO = 'info.json';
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

/** What the run printed is its log only if it logged no metric. PyMARL logs into the run's `info`. */
function logIn(folder: Folder): string {
  if ((folder.sizeOf(METRICS) ?? 0) > '{}\r\n'.length) return METRICS;
  if (new TextDecoder().decode(folder.bytesOf(INFO)).includes('_T":')) return INFO;
  return folder.files.includes(OUTPUT) ? OUTPUT : METRICS;
}

/** A folder of Sacred's `FileStorageObserver`. */
export const sacred: LogFormat = {
  matches: (_head, role) => [METRICS, INFO, OUTPUT].includes(role),
  open: (reading) => new TextLog(reading),
  filesOfRun(folder) {
    const name = isRun(folder) ? logIn(folder) : undefined;
    return name === undefined ? undefined : [{ name, role: name }];
  },
  owns: (folder, name) => [METRICS, OUTPUT, 'run.json', INFO].includes(name) && isRun(folder),
  factsIn(folder) {
    if (!isRun(folder)) return undefined;
    // It is rewritten at each heartbeat, and may be caught half written.
    return { status: folder.read('run.json', (text) => STATUSES[/"status": *"(\w+)"/.exec(text)?.[1] ?? '']) };
  },
};

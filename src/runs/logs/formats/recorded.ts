import { describe, formatError, isObject, listNames } from '../../../core/checks/index.js';
import { parseJson } from '../../../formats/text/index.js';
import type { Folder, LogFormat } from '../log-format.js';
import { flattenParams } from '../params/param-values.js';
import type { Params, RunFacts, RunStatus } from '../run-details.js';
import { TextLog } from '../text-log.js';

/** Not `run.json`, which other trackers have too. */
export const RUN_FILE = 'rxjs-metrics.json';
export const LOG_FILE = 'metrics.jsonl';

const FORMAT = 'rxjs-metrics-run';
const VERSION = 1;

/**
 * A run that was ended early on purpose is as finished as one that used all its steps. An unsubscription may come
 * from an error further down the pipe as well as from `take`, so it does not tell.
 */
const STATUSES = {
  running: 'running',
  finished: 'finished',
  stopped: 'finished',
  unsubscribed: undefined,
  failed: 'failed',
} as const satisfies Record<string, RunStatus | undefined>;

/** What `RUN_FILE` holds, beside its format and version. */
export interface RunDescription {
  readonly name?: string;
  readonly params: Params;
  readonly state: keyof typeof STATUSES;
  /** Why it failed. */
  readonly message?: string;
  /** The snapshots that did not fit the budget. */
  readonly leftOut?: readonly string[];
  /** In ISO 8601. */
  readonly startedAt: string;
  readonly endedAt?: string;
}

export const encodeRunDescription = (description: RunDescription): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, ...description }, null, 2)}\n`;

const isRun = ({ files }: Folder): boolean => files.includes(RUN_FILE);

/** The folder that `recordRun` writes. Its log is read as any JSON Lines are. */
export const recorded: LogFormat = {
  matches: () => false,
  open: (reading) => new TextLog(reading),
  filesOfRun(folder) {
    if (!isRun(folder)) return undefined;
    return folder.files.includes(LOG_FILE) ? [{ name: LOG_FILE, role: '' }] : [];
  },
  owns: (folder, name) => isRun(folder) && (name === RUN_FILE || name === LOG_FILE),
  factsIn: (folder) => folder.read(RUN_FILE, factsOf),
};

function factsOf(text: string): RunFacts {
  const json = parseJson(text);
  if (!isObject(json) || json.format !== FORMAT) {
    throw formatError(`expected a run with "format": "${FORMAT}", got ${describe(json)}; move the file away`);
  }
  if (json.version !== VERSION) {
    throw formatError(`expected version ${VERSION}, got version ${describe(json.version)}; upgrade rxjs-metrics`);
  }
  const { name, params, state, message, leftOut } = json;
  if (typeof state !== 'string' || !Object.hasOwn(STATUSES, state)) {
    throw formatError(`expected a state among ${listNames(Object.keys(STATUSES))}, got ${describe(state)}`);
  }
  const notes = [
    typeof message === 'string' && message,
    Array.isArray(leftOut) && `Too large to be recorded: ${listNames(leftOut.map(String))}`,
  ];
  return {
    name: typeof name === 'string' ? name : undefined,
    params: flattenParams(params),
    status: STATUSES[state as RunDescription['state']],
    message: notes.filter(Boolean).join('\n') || undefined,
  };
}

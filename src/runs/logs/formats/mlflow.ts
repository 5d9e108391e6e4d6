import { describe, formatError, setField } from '../../../core/checks/index.js';
import { cellValue } from '../../../formats/tables/index.js';
import { LineReader } from '../../../formats/text/index.js';
import type { FileReading, Folder, FormatReader, LogFormat } from '../log-format.js';
import { fromUntypedText } from '../params/param-values.js';
import { parseYamlParams } from '../params/yaml-params.js';
import type { Params, RunFacts, RunStatus } from '../run-details.js';

const METRICS = 'metrics/';
const DEEPEST_KEY = 32;
/** 2 is a run that is scheduled, and 5 one that was stopped. */
const STATUSES: Readonly<Record<number, RunStatus | undefined>> = {
  1: 'running',
  3: 'finished',
  4: 'failed',
  5: 'failed',
};
/** The time in ms, the value and the step. Old lines lack the step, and new ones may name a data set after it. */
const LINE = /^(-?\d+) (\S+)(?: (-?\d+)(?: .+ \S+)?)?$/;

const isRun = ({ files, folders }: Folder): boolean =>
  files.includes('meta.yaml') && (folders.includes('metrics') || folders.includes('params'));

/** A key is the name of a file, and a slash in it makes folders. */
function keysIn(folder: Folder, depth = 0): string[] {
  const subfolders = depth < DEEPEST_KEY ? folder.folders : [];
  const below = subfolders.flatMap((name) => keysIn(folder.open(name), depth + 1).map((key) => `${name}/${key}`));
  return [...folder.files, ...below];
}

/** MLflow's file store. A run is a folder, with a file for each metric and for each parameter. */
export const mlflow: LogFormat = {
  // Its lines would pass for any table, so only their place tells.
  matches: (_head, role) => role.startsWith(METRICS),
  open,
  filesOfRun(folder) {
    if (!isRun(folder)) return undefined;
    return keysIn(folder.open('metrics')).map((key) => ({ name: METRICS + key, role: METRICS + key }));
  },
  owns: isRun,
  factsIn: (folder) => (isRun(folder) ? factsOf(folder) : undefined),
};

function open({ emit, warn, builder, role }: FileReading): FormatReader {
  const name = role.slice(METRICS.length);

  function addLine(text: string, line: number, ended: boolean): void {
    if (text.trim() === '') return;
    if (!ended) return warn(`line ${line} is cut off, and is left out`);
    const [, time, spelling = '', step = '0'] = LINE.exec(text.trim()) ?? [];
    const value = cellValue(spelling, '.');
    if (value === undefined) {
      throw formatError(`line ${line}: expected a time, a value and a step, got ${describe(text)}; remove the line`);
    }
    const metrics: Record<string, number> = {};
    setField(metrics, name, value);
    emit(builder.select({ step: Number(step), time: Number(time), metrics }));
  }

  return new LineReader(addLine, undefined, warn);
}

function factsOf(folder: Folder): RunFacts {
  const meta = folder.read('meta.yaml', parseYamlParams) ?? {};
  const params: Params = {};
  for (const key of keysIn(folder.open('params'))) {
    const value = folder.read(`params/${key}`, fromUntypedText);
    if (value !== undefined) setField(params, key, value);
  }
  return {
    name: String(meta.run_name ?? '') || folder.read('tags/mlflow.runName', (text) => text.trim()) || undefined,
    params,
    status: STATUSES[Number(meta.status)],
    // A logged model has a folder like a run's, with copies of its run's metrics.
    isHidden: meta.lifecycle_stage === 'deleted' || meta.model_id !== undefined,
  };
}

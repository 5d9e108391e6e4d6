import { describe, formatError, setField } from '../../../core/checks/index.js';
import { cellValue } from '../../../formats/tables/index.js';
import { LineReader } from '../../../formats/text/index.js';
import { filesBelow, type FileReading, type Folder, type FormatReader, type LogFormat } from '../log-format.js';
import { MlflowHistory } from '../mlflow-history.js';
import { fromUntypedText } from '../params/param-values.js';
import { parseYamlParams } from '../params/yaml-params.js';
import type { Params, RunFacts, RunStatus } from '../run-details.js';

const METRICS = 'metrics/';
/** 2 is a run that is scheduled, and 5 one that was stopped. */
const STATUSES: Readonly<Record<number, RunStatus | undefined>> = {
  1: 'running',
  3: 'finished',
  4: 'failed',
  5: 'failed',
};
/** The time in ms, the value and the step. Old lines lack the step, and new ones may name a data set after it. */
const LINE = /^(-?\d+) (\S+)(?: (-?\d+)(?: .+ \S+)?)?$/;
/** A whole line at the end of another, which was cut off. */
const APPENDED = /.\d{13} \S+ -?\d+$/;

const isRun = ({ files, folders }: Folder): boolean =>
  files.includes('meta.yaml') && (folders.includes('metrics') || folders.includes('params'));

/** Beside the SQLite store, a run or a model has a folder only for its artifacts. */
const holdsArtifacts = (folder: Folder, name: string): boolean =>
  /^(m-)?[\da-f]{32}$/.test(name) &&
  folder.open(name).files.length === 0 &&
  String(folder.open(name).folders) === 'artifacts';

/** MLflow's file store. A run is a folder, with a file for each metric and for each parameter. */
export const mlflow: LogFormat = {
  // Its lines would pass for any table, so only their place tells.
  matches: (_head, role) => role.startsWith(METRICS),
  open,
  filesOfRun(folder) {
    if (!isRun(folder)) return undefined;
    return filesBelow(folder.open('metrics')).map((key) => ({ name: METRICS + key, role: METRICS + key }));
  },
  owns: (folder, name) => isRun(folder) || holdsArtifacts(folder, name),
  factsIn: (folder) => (isRun(folder) ? factsOf(folder) : undefined),
};

function open({ emit, warn, builder, options, role }: FileReading): FormatReader {
  const history = new MlflowHistory(role.slice(METRICS.length));
  const flush = (): void => history.flush((entry) => emit(builder.select(entry)), options.onRewritten);

  function addLine(text: string, line: number, ended: boolean): void {
    if (text.trim() === '') return;
    if (!ended || APPENDED.test(text.trim())) return warn(`line ${line} is cut off, and is left out`);
    const [, time, spelling = '', step = '0'] = LINE.exec(text.trim()) ?? [];
    const value = cellValue(spelling, '.');
    if (value === undefined) {
      flush();
      throw formatError(`line ${line}: expected a time, a value and a step, got ${describe(text)}; remove the line`);
    }
    history.add(Number(step), value, Number(time));
  }

  const lines = new LineReader(addLine, undefined, warn);
  return {
    push: (bytes) => lines.push(bytes),
    pause: flush,
    end() {
      lines.end();
      flush();
    },
  };
}

function factsOf(folder: Folder): RunFacts {
  const meta = folder.read('meta.yaml', parseYamlParams) ?? {};
  // The file is YAML 1.1, in which `3e-4` and `0089` are text, and so have no quotes.
  const textOf = (key: string): string | undefined =>
    typeof meta[key] === 'number'
      ? folder.read('meta.yaml', (text) => new RegExp(`^${key}: *(\\S+)`, 'm').exec(text)?.[1])
      : String(meta[key] ?? '') || undefined;
  const params: Params = {};
  for (const key of filesBelow(folder.open('params'))) {
    const value = folder.read(`params/${key}`, fromUntypedText);
    if (value !== undefined) setField(params, key, value);
  }
  return {
    id: textOf('run_id'),
    name: folder.read('tags/mlflow.runName', (text) => text.trim()) || textOf('run_name'),
    params,
    status: STATUSES[Number(meta.status)],
    // A logged model has a folder like a run's, with copies of its run's metrics.
    isHidden: meta.lifecycle_stage === 'deleted' || meta.model_id !== undefined,
  };
}

import { setField } from '../../core/checks/index.js';
import type { CurrentRow } from '../../formats/tables/index.js';
import type { FileReading } from './log-format.js';
import { fromUntypedText } from './params/param-values.js';
import type { Params, RunStatus } from './run-details.js';

const OBJECTIVE = /^values?([_ ]|$)/i;
const PARAM = /^params[_ ]/i;
const ATTRIBUTE = /^user[_ ]attrs[_ ]/i;
/** The states of a trial that has no result. A pruned one has a value, which Optuna never takes for the best. */
const UNFINISHED = /(RUNNING|WAITING|PRUNED|FAIL)/;
const STATUSES: Readonly<Record<string, RunStatus | undefined>> = {
  RUNNING: 'running',
  PRUNED: 'finished',
  FAIL: 'failed',
};

/** Whether these are the columns of Optuna's `trials_dataframe`. */
export const isOptunaTable = (names: readonly string[]): boolean =>
  [/^number$/i, OBJECTIVE, PARAM].every((column) => names.some((name) => column.test(name)));

/** A row is a trial, and so a run. The table does not say whether its study minimizes or maximizes. */
export function readTrial(row: CurrentRow, names: readonly string[], { emit, builder, options }: FileReading): void {
  const cells = new Map(names.map((name, column) => [name.toLowerCase(), row.cell(column)]));
  const state = UNFINISHED.exec(cells.get('state')?.toUpperCase() ?? '')?.[0];
  const params: Params = {};
  const metrics: Record<string, number> = {};
  for (const [column, name] of names.entries()) {
    const kind = row.read(column);
    if (kind === 'number' && (OBJECTIVE.test(name) || ATTRIBUTE.test(name))) {
      setField(metrics, name.replace(ATTRIBUTE, ''), row.value);
    } else if (kind !== 'missing' && PARAM.test(name)) {
      const value = fromUntypedText(row.cell(column)) ?? '';
      setField(params, name.replace(PARAM, ''), kind === 'number' && typeof value === 'string' ? row.value : value);
    }
  }
  const run = `trial ${cells.get('number')}`;
  const goal = { metric: names.find((name) => OBJECTIVE.test(name))! };
  if (state) return options.onFacts?.({ run, params, goal, status: STATUSES[state], reason: `its state is ${state}` });
  options.onFacts?.({ run, params, goal, status: 'finished' });
  emit({ ...builder.select({ step: 0, metrics }), run });
}

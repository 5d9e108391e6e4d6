import { setField } from '../../core/checks/index.js';
import type { CurrentRow } from '../../formats/tables/index.js';
import type { FileReading } from './log-format.js';
import { fromUntypedText } from './params/param-values.js';
import type { Params, RunStatus } from './run-details.js';

const OBJECTIVE = /^values?(_|$)/;
const STATUSES: Readonly<Record<string, RunStatus | undefined>> = {
  RUNNING: 'running',
  COMPLETE: 'finished',
  PRUNED: 'finished',
  FAIL: 'failed',
};

/** Whether these are the columns of Optuna's `trials_dataframe`. */
export const isOptunaTable = (names: readonly string[]): boolean =>
  names.includes('number') &&
  names.some((name) => OBJECTIVE.test(name)) &&
  names.some((name) => name.startsWith('params_'));

/** A row is a trial, and so a run. The table does not say whether its study minimizes or maximizes. */
export function readTrial(row: CurrentRow, names: readonly string[], { emit, builder, options }: FileReading): void {
  const textOf = (name: string): string | undefined =>
    names.includes(name) ? row.cell(names.indexOf(name)) : undefined;
  const state = textOf('state')?.replace('TrialState.', '') ?? 'COMPLETE';
  const params: Params = {};
  const metrics: Record<string, number> = {};
  for (const [column, name] of names.entries()) {
    const kind = row.read(column);
    if (kind === 'number' && (OBJECTIVE.test(name) || name.startsWith('user_attrs_'))) {
      setField(metrics, name.replace(/^user_attrs_/, ''), row.value);
    } else if (kind !== 'missing' && name.startsWith('params_')) {
      const value = fromUntypedText(row.cell(column)) ?? '';
      setField(
        params,
        name.slice('params_'.length),
        kind === 'number' && typeof value === 'string' ? row.value : value,
      );
    }
  }
  const run = `trial ${textOf('number')}`;
  const goal = { metric: names.find((name) => OBJECTIVE.test(name))! };
  options.onFacts?.({ run, params, goal, status: STATUSES[state], reason: `its state is ${state}` });
  // A pruned trial has the value that it was pruned at, which Optuna never takes for the best.
  if (state === 'COMPLETE') emit({ ...builder.select({ step: 0, metrics }), run });
}

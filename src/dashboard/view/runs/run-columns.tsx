import type { ComponentChildren } from 'preact';
import { formatStep, formatValue } from '../../series/index.js';
import {
  compareValues,
  metricNames,
  modeOf,
  paramOf,
  rankRuns,
  resultOf,
  usualMetric,
  type Ranking,
} from '../../../runs/compare-runs.js';
import type { ParamValue } from '../../../runs/logs/run-details.js';
import { briefOf, type Finding } from '../../../training/finding.js';
import { oncePerBoard, type Board } from '../board.js';
import { FindingButton, problemName } from '../findings/finding-button.js';
import type { Heading } from '../table.js';
import { compareParams } from './grouping.js';
import { listRuns, type ListedRun } from './run-list.js';

/** A column of the table of runs. It sorts by `valueOf`. */
export interface RunColumn extends Heading {
  readonly sort: string;
  valueOf(run: ListedRun): ParamValue | undefined;
  cellOf(run: ListedRun): ComponentChildren;
}

/** The metrics that the user has chosen, or else that of `compare`, each with whether lower or higher is better. */
export function rankingsOf({ settings }: Board, runs: readonly ListedRun[]): Ranking[] {
  const names = metricNames(runs);
  const chosen = settings.list('metric').filter((name) => names.includes(name));
  const usual = usualMetric(runs) ?? names[0];
  return (chosen.length > 0 || usual === undefined ? chosen : [usual]).map((metric) => ({
    metric,
    mode: settings.oneOf(`mode:${metric}`, ['min', 'max']) ?? modeOf(runs, metric),
  }));
}

/** The place of each run by the table's first metric, from 0 for the best. */
export const placesOf = /* @__PURE__ */ oncePerBoard((board): ReadonlyMap<string, number> => {
  const runs = listRuns(board);
  const [ranking = { metric: '', mode: undefined }] = rankingsOf(board, runs);
  return new Map(rankRuns(runs, ranking).map(({ run }, place) => [run, place]));
});

function inBrief(finding: Finding, state: ListedRun['state']): string {
  const { problem, layer, metric, step } = finding;
  if (layer !== undefined) return `${problemName(finding)} in ${layer}`;
  if (problem !== 'diverged') return briefOf(finding);
  return `${metric} ${state === 'diverged' ? '' : 'diverged '}at step ${formatStep(step)}`;
}

/** The state, with any finding and when the run last had a value. */
export const stateColumn = (board: Board): RunColumn => ({
  text: 'State',
  sort: 'state',
  isText: true,
  valueOf: ({ state }) => state,
  cellOf: ({ run, state, detail, findings }) => (
    <>
      <span class="rxm-state" data-state={state}>
        {state}
      </span>
      {findings.map((finding, index) => (
        <>
          {index === 0 ? ' ' : ' · '}
          <FindingButton board={board} run={run} finding={finding}>
            {inBrief(finding, state)}
          </FindingButton>
        </>
      ))}
      {detail && (
        <span class="rxm-note">
          {findings.length > 0 ? ' · ' : ' '}
          {detail}
        </span>
      )}
    </>
  ),
});

/** A parameter, with all its digits. */
export const paramColumn = (name: string): RunColumn => ({
  text: name,
  sort: `param:${name}`,
  isText: true,
  valueOf: (run) => paramOf(run, name),
  cellOf(run) {
    const value = paramOf(run, name);
    return <span class={typeof value === 'string' ? 'rxm-param' : 'rxm-whole'}>{value?.toString() ?? '–'}</span>;
  },
});

/** The best value of a metric, its step, and the last value. */
export function resultColumns({ settings, change }: Board, ranking: Ranking): RunColumn[] {
  const { metric, mode } = ranking;
  const chosen = settings.list('metric');
  const other = mode === 'min' ? 'max' : 'min';
  const flip = (
    <button
      type="button"
      class="rxm-chip"
      aria-label={`${mode ?? 'min or max?'}: take the ${other} of ${metric} as best`}
      onClick={() => change({ [`mode:${metric}`]: other })}
    >
      {mode ?? 'min or max?'}
    </button>
  );
  const remove = chosen.includes(metric) && (
    <button
      type="button"
      class="rxm-chip"
      aria-label={`Remove ${metric}`}
      onClick={() => change({ metric: chosen.filter((name) => name !== metric) })}
    >
      ×
    </button>
  );
  const column = (field: 'best' | 'step' | 'last', text: string, extra?: ComponentChildren): RunColumn => ({
    text,
    extra,
    sort: `${field}:${metric}`,
    valueOf: (run) => resultOf(run, ranking)?.[field],
    cellOf(run) {
      const value = resultOf(run, ranking)?.[field];
      if (value === undefined || (field !== 'last' && Number.isNaN(value))) return '–';
      if (field === 'step') return formatStep(value);
      return Number.isFinite(value) ? <span title={String(value)}>{formatValue(value)}</span> : String(value);
    },
  });
  return [column('best', `Best ${metric}`, flip), column('step', 'At step'), column('last', `Last ${metric}`, remove)];
}

/** A run that lacks the value comes last in either order. */
export function sortRuns(runs: readonly ListedRun[], valueOf: RunColumn['valueOf'], isFalling: boolean): ListedRun[] {
  return [...runs].sort((one, other) => {
    const [a, b] = [valueOf(one), valueOf(other)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    if (typeof a === 'number' && typeof b === 'number') return compareValues(a, b, isFalling ? 'max' : 'min');
    return (isFalling ? -1 : 1) * compareParams(a, b);
  });
}

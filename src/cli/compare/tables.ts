import { againstBest, differenceText } from '../../runs/against-best.js';
import { differingParams, paramOf, resultOf, type Ranking } from '../../runs/compare-runs.js';
import type { MeanAndStd, RunGroup } from '../../runs/groups.js';
import { groupNotes } from '../../runs/group-notes.js';
import { defaultMetric } from '../../runs/metric-names.js';
import type { RunSummary } from '../../runs/run-summary.js';
import { briefOf } from '../../training/finding.js';
import { printable } from '../messages.js';
import { columnWidth, GAP, numberText, type TextColumn } from '../summary/text-table.js';
import { counted } from '../wording.js';
import { paramHeadings, type ComparedRun } from './exports.js';
import { fitTable, NONE, wrap } from './fit-table.js';

const OWN_HEADINGS = ['run', 'runs', 'best', 'step', 'last', 'state', 'diverged', 'finding'];

function caption(subject: string, { metric, mode }: Ranking, width: number): string {
  return `${wrap(`${subject}, ${mode === 'min' ? 'lowest' : 'highest'} ${metric} first (--mode ${mode})`, width)}\n`;
}

const numberColumn = (heading: string, cells: readonly string[]): TextColumn => ({ heading, cells, isNumeric: true });

/** Parameters keep every digit, as two may differ only in the last. */
function paramColumns(names: readonly string[], rows: readonly Pick<RunSummary, 'params'>[]): TextColumn[] {
  return paramHeadings(names, OWN_HEADINGS).map((heading, at) => {
    const values = rows.map((row) => paramOf(row, names[at]));
    const isNumeric = values.every((value) => value === undefined || typeof value === 'number');
    return { heading, cells: values.map((value) => String(value ?? NONE)), isNumeric };
  });
}

/** The column is there only if a run has diverged. */
const divergedColumn = (cells: readonly string[]): TextColumn[] =>
  cells.some(Boolean) ? [{ heading: 'diverged', cells, isNumeric: false }] : [];

/** The column is there only if the curves of a run show another problem. */
function findingColumn(runs: readonly ComparedRun[]): TextColumn[] {
  const cells = runs.map(({ diverged, findings }) => (diverged ? '' : findings.map(briefOf).join(', ')));
  return cells.some(Boolean) ? [{ heading: 'finding', cells, isNumeric: false }] : [];
}

/** The column is there only if a run is known not to have finished. */
const stateColumn = (runs: readonly ComparedRun[]): TextColumn[] =>
  runs.some(({ state }) => state === 'running' || state === 'failed')
    ? [{ heading: 'state', cells: runs.map(({ state }) => (state === 'unknown' ? NONE : state)), isNumeric: false }]
    : [];

/** A caption and a row for each run, in the order given, within `width` cells of a terminal. */
export function runsTable(runs: readonly ComparedRun[], ranking: Ranking, width: number): string {
  const results = runs.map((run) => resultOf(run, ranking));
  const finite = (value: number | undefined): string => (Number.isFinite(value) ? numberText(value!) : NONE);
  const table = fitTable(
    {
      names: { heading: 'run', cells: runs.map(({ run }) => run), isNumeric: false },
      params: paramColumns(differingParams(runs), runs),
      results: [
        numberColumn(
          'best',
          results.map((result) => finite(result?.best)),
        ),
        numberColumn(
          'step',
          results.map((result) => finite(result?.step)),
        ),
        numberColumn(
          'last',
          results.map((result) => (result ? numberText(result.last) : NONE)),
        ),
        ...stateColumn(runs),
        ...divergedColumn(runs.map(({ diverged }) => (diverged ? `at step ${numberText(diverged.step)}` : ''))),
        ...findingColumn(runs),
      ],
    },
    width,
  );
  const reasons = runs.flatMap(({ run, reason, state, message }) => {
    if (reason) return wrap(printable(`${run} has no metric: ${reason}`), width);
    return state === 'failed' && message ? wrap(printable(`${run} failed: ${message.split('\n', 1)[0]}`), width) : [];
  });
  const notes = [...reasons, ...unrankedNote(runs, ranking).map((note) => wrap(printable(note), width))];
  return caption(counted(runs.length, 'run'), ranking, width) + table + (notes.length > 0 ? `\n${notes.join('')}` : '');
}

/** Runs that name the metric otherwise come last, which must not read as their being worst. */
function unrankedNote(runs: readonly ComparedRun[], ranking: Ranking): string[] {
  const unranked = runs.filter((run) => resultOf(run, ranking) === undefined && Object.keys(run.metrics).length > 0);
  const theirs = defaultMetric([...new Set(unranked.flatMap(({ metrics }) => Object.keys(metrics)))]);
  if (theirs === undefined) return [];
  return [`${counted(unranked.length, 'run')} with no ${ranking.metric} could not be ranked; try --best ${theirs}.`];
}

/** As `runsTable`, with the mean ± std of each group. `by` names the parameters that were grouped by. */
export function groupsTable(
  groups: readonly RunGroup[],
  by: readonly string[],
  ranking: Ranking,
  width: number,
): string {
  const divergedOf = ({ runs }: RunGroup): number => runs.filter(({ diverged }) => diverged).length;
  // A run that never logged the metric has no part in the mean.
  const countOf = ({ runs, best }: RunGroup): string =>
    best.count < runs.length ? `${best.count} of ${runs.length}` : String(runs.length);
  const [names, ...params] = paramColumns(by, groups);
  const tests = againstBest(groups);
  const differences = tests.map((test) => (test ? differenceText(test, numberText) : ''));
  const results = [
    numberColumn('runs', groups.map(countOf)),
    ...(['best', 'step', 'last'] as const).map((name) =>
      numberColumn(
        name,
        groups.map((group) => spread(group[name])),
      ),
    ),
    ...(tests.some(Boolean) ? [numberColumn('against best (95 %)', differences)] : []),
    ...divergedColumn(groups.map((group) => (divergedOf(group) > 0 ? counted(divergedOf(group), 'run') : ''))),
  ];
  const runCount = groups.reduce((count, { runs }) => count + runs.length, 0);
  const subject = `${counted(runCount, 'run')} in ${counted(groups.length, 'group')}`;
  const notes = groupNotes(groups, tests, by, ranking).map((note) => wrap(printable(note), width));
  // The step says the least.
  const fits =
    [...params, ...results].reduce((sum, column) => sum + GAP.length + columnWidth(column), columnWidth(names)) <=
    width;
  const shown = fits ? results : results.filter(({ heading }) => heading !== 'step');
  const table = fitTable({ names, params, results: shown }, width);
  return caption(subject, ranking, width) + table + (notes.length > 0 ? `\n${notes.join('')}` : '');
}

function spread({ count, mean, std }: MeanAndStd): string {
  if (count === 0) return NONE;
  return count === 1 ? numberText(mean) : `${numberText(mean)} ± ${numberText(std)}`;
}

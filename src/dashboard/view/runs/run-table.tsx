import type { VNode } from 'preact';
import { countOf, formatStep } from '../../series/index.js';
import { differingParams, metricNames, rankRuns } from '../../../runs/compare-runs.js';
import { colourOf, type Board } from '../board.js';
import { SearchBox } from '../controls.js';
import { Table } from '../table.js';
import { GroupTable } from './group-table.js';
import { groupColour, groupingOf, isAveraged } from './grouping.js';
import { MetricChoice } from './metric-choice.js';
import { paramColumn, rankingsOf, resultColumns, sortRuns, stateColumn, type RunColumn } from './run-columns.js';
import type { ListedRun } from './run-list.js';

function setHidden({ settings, change }: Board, runs: readonly ListedRun[], isHidden: boolean): void {
  const names = new Set(runs.map(({ run }) => run));
  const others = settings.list('hide').filter((name) => !names.has(name));
  change({ hide: isHidden ? [...others, ...names] : others });
}

/** That of the lines which the run is drawn in. */
function checkboxColour(board: Board, run: string): string {
  const group = groupingOf(board)?.groupOf.get(run);
  if (!board.colours.has(run)) return board.palette.page.muted;
  if (group !== undefined) return groupColour(board, group);
  return isAveraged(board) ? board.palette.page.muted : colourOf(board, run);
}

const nameColumn = (board: Board): RunColumn => ({
  text: 'Name',
  sort: 'name',
  isText: true,
  valueOf: ({ run }) => run,
  cellOf: (run) => (
    <label class="rxm-switch">
      <input
        type="checkbox"
        checked={!run.isHidden}
        style={{ accentColor: checkboxColour(board, run.run) }}
        onChange={() => setHidden(board, [run], !run.isHidden)}
      />
      <span>{run.run}</span>
    </label>
  ),
});

/** Every stream: its state, the parameters that differ and its results, best first as in `compare`. */
export function RunTable({ board, runs }: { board: Board; runs: readonly ListedRun[] }): VNode {
  const { settings, change } = board;
  const rankings = rankingsOf(board, runs);
  const columns = [
    nameColumn(board),
    stateColumn(board),
    ...rankings.flatMap((ranking) => resultColumns(board, ranking)),
    // Last, as there may be more than fit.
    ...differingParams(runs).map(paramColumn),
  ];
  const order = settings.text('order');
  const sortedBy = columns.find(({ sort }) => sort === order || `-${sort}` === order);
  const matching = runs.filter(({ matches }) => matches);
  const ranked = rankings.length > 0 ? rankRuns(matching, rankings[0]) : matching;
  const listed = sortedBy ? sortRuns(ranked, sortedBy.valueOf, order !== sortedBy.sort) : ranked;
  const shown = listed.filter(({ isHidden }) => !isHidden);
  const param = groupingOf(board)?.param;
  const compared = shown.filter(({ run }) => board.colours.has(run));
  return (
    <div class="rxm-card rxm-runs">
      <div class="rxm-tools">
        <SearchBox board={board} setting="runs" label="Filter runs" hint="Filter runs: name, state or lr=0.1" />
        {rankings.length > 0 && <MetricChoice board={board} names={metricNames(runs)} />}
        <button type="button" onClick={() => setHidden(board, listed, false)}>
          Show all
        </button>
        <button type="button" onClick={() => setHidden(board, listed, true)}>
          Hide all
        </button>
        <span class="rxm-note">
          {formatStep(shown.length)} of {countOf(runs.length, 'stream')} shown
        </span>
      </div>
      <Table
        label="Runs"
        headings={columns}
        rows={listed.map((run) => ({ key: run.run, cells: columns.map(({ cellOf }) => cellOf(run)) }))}
        sort={order}
        onSort={(sort) => change({ order: sort })}
      />
      {param !== undefined && rankings.length > 0 && (
        <GroupTable board={board} runs={compared} param={param} ranking={rankings[0]} />
      )}
      <div class="rxm-messages">
        {listed.map(
          ({ run, message, state }) =>
            message !== '' && (
              <p key={run} role="alert" data-state={state}>
                {run}: {message}
              </p>
            ),
        )}
      </div>
    </div>
  );
}

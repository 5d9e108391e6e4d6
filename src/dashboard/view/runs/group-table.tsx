import type { VNode } from 'preact';
import { countOf, formatStep, formatValue, formatWithin } from '../../series/index.js';
import { againstBest, differenceText, mayBeChance, type AgainstBest } from '../../../runs/against-best.js';
import type { Ranking } from '../../../runs/compare-runs.js';
import { groupNotes } from '../../../runs/group-notes.js';
import { groupRuns, type MeanAndStd, type RunGroup } from '../../../runs/groups.js';
import type { RunSummary } from '../../../runs/run-summary.js';
import type { Board } from '../board.js';
import { Swatch, Table, type Heading } from '../table.js';
import { groupColour, groupName } from './grouping.js';

interface GroupTableProps {
  readonly board: Board;
  readonly runs: readonly RunSummary[];
  readonly param: string;
  readonly ranking: Ranking;
}

/** The mean has digits enough to show the std. One value has no std. */
export const formatMeanAndStd = ({ count, mean, std }: MeanAndStd): string =>
  count > 1 ? `${formatWithin(mean, std)} ± ${formatValue(std)}` : formatValue(mean);

/** A run that lacks the value, or whose value is not finite, has no part in the mean. */
function resultText({ runs }: RunGroup, result: MeanAndStd): string {
  if (result.count === 0) return '–';
  const share = result.count < runs.length ? ` (${formatStep(result.count)} of ${countOf(runs.length, 'run')})` : '';
  return formatMeanAndStd(result) + share;
}

function verdictOf({ best }: RunGroup, place: number, test: AgainstBest | null): string {
  if (best.count === 0) return '–';
  if (place === 0) return 'best';
  if (test === null) return 'too few seeds';
  return mayBeChance(test) ? 'may be chance' : 'worse';
}

/** What `compare --group-by` prints. */
export function GroupTable({ board, runs, param, ranking }: GroupTableProps): VNode | null {
  const groups = groupRuns(runs, [param], ranking);
  if (groups.length === 0) return null;
  const tests = againstBest(groups);
  const columns: (Heading & { cells: string[] })[] = [
    { text: 'Runs', cells: groups.map((group) => formatStep(group.runs.length)) },
    { text: `Best ${ranking.metric}`, cells: groups.map((group) => resultText(group, group.best)) },
    { text: `Last ${ranking.metric}`, cells: groups.map((group) => resultText(group, group.last)) },
    { text: 'Against best (95 %)', cells: tests.map((test) => (test ? differenceText(test, formatValue) : '')) },
    { text: 'Verdict', isText: true, cells: groups.map((group, place) => verdictOf(group, place, tests[place])) },
  ].filter(({ cells }) => cells.some(Boolean));
  const rows = groups.map((group, place) => {
    const key = groupName(group, param);
    const diverged = group.runs.filter((run) => run.diverged).length;
    const name = (
      <>
        <Swatch colour={groupColour(board, key)} />
        {key}
        {diverged > 0 && ' · '}
        {diverged > 0 && <span class="rxm-bad">{formatStep(diverged)} diverged</span>}
      </>
    );
    return { key, cells: [name, ...columns.map(({ cells }) => cells[place])] };
  });
  return (
    <>
      <Table label="Groups" headings={[{ text: 'Group' }, ...columns]} rows={rows} />
      <p class="rxm-note">{groupNotes(groups, tests, [param], ranking).join(' ')}</p>
    </>
  );
}

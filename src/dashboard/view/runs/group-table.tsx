import type { VNode } from 'preact';
import { formatStep, formatValue, formatWithin } from '../../series/index.js';
import { paramOf, type Ranking } from '../../../runs/compare-runs.js';
import { groupRuns, type MeanAndStd } from '../../../runs/groups.js';
import type { RunSummary } from '../../../runs/run-summary.js';
import { Table } from '../table.js';

/** Such as `lr=0.1`, or `no lr` for the runs that lack it. */
export const groupName = (run: Pick<RunSummary, 'params'>, param: string): string =>
  paramOf(run, param) === undefined ? `no ${param}` : `${param}=${paramOf(run, param)}`;

/** The mean has digits enough to show the std. One value has no std. */
export const formatMeanAndStd = ({ count, mean, std }: MeanAndStd): string =>
  count > 1 ? `${formatWithin(mean, std)} ± ${formatValue(std)}` : formatValue(mean);

/** What `compare --group-by` prints. */
export function GroupTable({
  runs,
  param,
  ranking,
}: {
  runs: readonly RunSummary[];
  param: string;
  ranking: Ranking;
}): VNode {
  const headings = ['Group', 'Runs', `Best ${ranking.metric}`, `Last ${ranking.metric}`].map((text) => ({ text }));
  const rows = groupRuns(runs, [param], ranking).map((group) => {
    const key = groupName(group, param);
    const cellOf = (result: MeanAndStd): string => {
      if (result.count === 0) return '–';
      return formatMeanAndStd(result) + (result.count < group.runs.length ? ` of ${formatStep(result.count)}` : '');
    };
    return { key, cells: [key, formatStep(group.runs.length), cellOf(group.best), cellOf(group.last)] };
  });
  return <Table label="Groups" headings={headings} rows={rows} />;
}

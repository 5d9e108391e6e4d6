import type { PairedComparison } from '../../../statistics/index.js';
import { formatShare } from '../../series/format.js';
import type { DashboardTable } from '../dashboard-table.js';
import { spanOver } from '../../series/points.js';
import type { Panel } from '../panels.js';

function verdictOf({ higher, low, high, count, forgets }: PairedComparison): string {
  if (higher !== undefined) return `${higher} scores higher than ${higher === 'a' ? 'b' : 'a'}`;
  if (count === 0) return 'No items yet';
  if (!(low > 0 || high < 0)) return 'No clear difference';
  // The interval is for one look at the end, and a page is looked at all the time.
  return `${low > 0 ? 'b' : 'a'} is ahead${forgets ? ' of late' : ', which counts only if these are all the items'}`;
}

function headlinePanel(stats: PairedComparison): Panel {
  const { difference: value, low, high, level } = stats;
  const [, farthest] = spanOver([value, low, high].map(Math.abs)) ?? [0, 1];
  const reach = Number((1.1 * farthest).toPrecision(2)) || 1;
  return {
    type: 'headline',
    title: 'Comparison',
    verdict: verdictOf(stats),
    estimates: [{ label: 'b − a', value, low, high, level, scale: [-reach, reach], baseline: 0 }],
    facts: [
      ['Mean of a', stats.meanA],
      ['Mean of b', stats.meanB],
      ['b higher', stats.wins],
      ['Ties', stats.ties],
      ['a higher', stats.losses],
      ['p-value', stats.pValue],
    ],
    note: stats.higher && `Settled at ${formatShare(level)}, however often it was looked at`,
  };
}

/** Which of the two is higher, and the difference in its interval over time. */
export function comparisonExtras(
  stats: PairedComparison,
  { columns, values }: DashboardTable,
): Partial<DashboardTable> {
  const isNumber = (_: unknown, column: number): boolean => columns[column].heading !== 'Higher';
  return {
    columns: columns.filter(isNumber),
    cells: values.filter(isNumber),
    values: values.filter(isNumber),
    isEmpty: stats.count === 0,
    faultOf: () => (stats.count > 0 && !Number.isFinite(stats.difference) ? 'non-finite' : undefined),
    baseline: 0,
    leadingPanels: () => [headlinePanel(stats)],
  };
}

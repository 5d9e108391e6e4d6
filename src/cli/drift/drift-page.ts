// What `drift` found, as a report: an overview, and a card for each column with the old beside the new.
import { Recording } from '../../dashboard/recording/recording.js';
import { reportPage } from '../../dashboard/server/report-page.js';
import { countOf, formatShare, formatStep, formatValue } from '../../dashboard/series/index.js';
import { tableOfPanels, type Focus } from '../../dashboard/statistics/dashboard-table.js';
import { comparisonPanel, titleOfSides, type SideNames } from '../../dashboard/statistics/density-panels.js';
import { sharesPanel } from '../../dashboard/statistics/kinds/categories.js';
import { massesOfColumn } from '../../dashboard/statistics/kinds/drift.js';
import { formatDate, NEVER_SHOWN } from '../../dashboard/statistics/kinds/profile.js';
import type { Fact, ListRow, Panel } from '../../dashboard/statistics/panels.js';
import type { ColumnChange, ColumnFacts, TableChange } from '../../drift/whole/types.js';
import { inWords, isConfidential, verdictOn } from './drift-report.js';

const SIDES: SideNames = ['Old', 'New'];
/** The others are in the overview. */
const MOST_CARDS = 300;
/** Of the overview: about 3 MB. */
const MOST_ROWS = 20_000;

const changeInWords = (change: ColumnChange): string | undefined => (change.drifted ? inWords(change) : undefined);

function overviewPanel(change: TableChange, facts: Fact[]): Panel {
  const { added, removed, columns } = change;
  const rowOf = (column: ColumnChange): ListRow => ({
    label: column.name,
    values: [column.type ?? '', column.distance, column.pValue],
    fault: column.drifted ? { kind: 'changed', step: NaN, cause: changeInWords(column) } : undefined,
  });
  const lone = (names: readonly string[], kind: 'added' | 'removed'): ListRow[] =>
    names.map((label) => ({ label, values: ['', '', ''], fault: { kind, step: NaN } }));
  const rows = [
    ...columns.filter(({ drifted }) => drifted).map(rowOf),
    ...lone(added, 'added'),
    ...lone(removed, 'removed'),
    ...columns.filter(({ drifted }) => !drifted).map(rowOf),
  ];
  const counts = Object.entries({ added, removed }).filter(([, { length }]) => length > 0);
  const cut = columns.length > MOST_CARDS ? ` The first ${MOST_CARDS} columns have a card` : '';
  return {
    type: 'list',
    title: 'The largest change first',
    verdict: [verdictOn(change), ...counts.map(([how, { length }]) => `${formatStep(length)} ${how}`)].join(', '),
    facts,
    noun: 'column',
    columns: [{ heading: 'Type' }, { heading: 'Distance' }, { heading: 'p-value' }],
    rows: rows.slice(0, MOST_ROWS),
    start: 0,
    total: rows.length,
    isOfFeatures: true,
    note: `A change counts if it is both significant and large. A distance of categories leaves out what sampling alone gives.${cut}`,
  };
}

/** What is known of a side, as text. */
function describeSide(facts: ColumnFacts, isHidden: boolean): Record<string, string | undefined> {
  const { type, missing, distinct, p50, mean, std, earliest, latest } = facts;
  const textOf = (value: number | undefined): string | undefined =>
    value === undefined ? undefined : formatValue(value);
  return {
    Type: type,
    Missing: missing === undefined || Number.isNaN(missing) ? undefined : formatShare(missing),
    Distinct: textOf(distinct && Math.round(distinct)),
    ...(!isHidden && { Median: textOf(p50), Mean: textOf(mean), Std: textOf(std) }),
    Earliest: earliest && formatDate(earliest),
    Latest: latest && formatDate(latest),
  };
}

function drawnPanel({ before, after }: ColumnChange, focus: Focus): Panel | undefined {
  const sides = [before, after];
  const areAll = (type: ColumnFacts['type']): boolean => sides.every((side) => (side.type ?? type) === type);
  if (areAll('number') && sides.some(({ numbers }) => numbers)) {
    const masses = sides.map(({ numbers, missing }) =>
      massesOfColumn(numbers?.of, numbers?.feature ?? 0, missing || 0),
    );
    return comparisonPanel(masses, SIDES);
  }
  const categories = sides.map((side) => side.categories);
  return areAll('category') && categories.some(Boolean) ? sharesPanel(categories, SIDES, focus) : undefined;
}

function columnPanel(change: ColumnChange, focus: Focus): Panel {
  const isHidden = isConfidential(change);
  const [before, after] = [change.before, change.after].map((side) => describeSide(side, isHidden));
  const rows = Object.keys(before)
    .filter((label) => (before[label] ?? after[label]) !== undefined)
    .map((label) => ({ label, values: [before[label] ?? '–', after[label] ?? '–'] }));
  const verdict = changeInWords(change);
  const drawn = isHidden ? undefined : drawnPanel(change, focus);
  if (drawn !== undefined) {
    const facts = rows
      .filter(({ label }) => label !== 'Type')
      .map(({ label, values }): Fact => [label, [...new Set(values)].join(' → ')]);
    return { ...drawn, verdict, facts };
  }
  return {
    type: 'list',
    title: titleOfSides(SIDES),
    verdict,
    noun: 'statistic',
    columns: SIDES.map((heading) => ({ heading })),
    rows,
    start: 0,
    total: rows.length,
    isOfFeatures: false,
    note: isHidden ? NEVER_SHOWN : undefined,
  };
}

/** One side as the page names it. A record of statistics has no one count. */
export interface PageSide {
  readonly name: string;
  readonly count: number | undefined;
}

export function driftPage(change: TableChange, sides: readonly PageSide[]): string {
  const recording = new Recording({ title: `Drift from ${sides[0].name} to ${sides[1].name}` });
  const add = (section: string, name: string, panelOf: (focus: Focus) => Panel): unknown =>
    recording.addStored(
      section,
      name,
      tableOfPanels('change', (focus) => [panelOf(focus)]),
    );
  const facts = sides.map(({ name, count }, at): Fact => [
    SIDES[at],
    Number.isFinite(count) ? `${name}, ${countOf(count!, 'row')}` : name,
  ]);
  add('Overview', 'Columns', () => overviewPanel(change, facts));
  for (const column of change.columns.slice(0, MOST_CARDS)) {
    add(column.drifted ? 'Changed' : 'Unchanged', column.name, (focus) => columnPanel(column, focus));
  }
  return reportPage(recording);
}

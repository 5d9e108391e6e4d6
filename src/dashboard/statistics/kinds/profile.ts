import { isSecretName } from '../../../core/checks/index.js';
import { flatQuantiles, type Profile, type ProfileColumn } from '../../../statistics/index.js';
import { formatShare, formatWithin } from '../../series/format.js';
import type { DashboardTable, Focus } from '../dashboard-table.js';
import { barsPanel } from '../density-panels.js';
import type { Column, Fact, Fault, Panel } from '../panels.js';
import { categoriesPanel, labelsOf, withShare } from './categories.js';
import { massesOfBins } from './quantiles.js';

const COLUMNS: readonly Column[] = [
  { heading: 'Type' },
  { heading: 'Missing', isShare: true },
  { heading: 'Distinct' },
  { heading: 'Median' },
  ...['Mean', 'Std', 'Min', 'Max'].map((heading) => ({ heading, isDetail: true })),
];

/** Said in place of the values of an identifier. */
export const NEVER_SHOWN = 'Identifiers and secrets are counted, and never shown. A count of thousands is an estimate';

/** A time of midnight is left out. */
export const formatDate = (date: Date): string => date.toISOString().replace(/T00:00:00.000Z|\.000/, '');

/** Text under a name such as `api_key` is shown as an identifier is: by how much of it there is. */
const withoutSecrets = (name: string, column: ProfileColumn): ProfileColumn =>
  column.type === 'category' && isSecretName(name)
    ? { type: 'identifier', missing: column.missing, distinct: column.categories.distinct }
    : column;

function factsOf(column: ProfileColumn): Fact[] {
  if (column.type === 'category') return [['Distinct', Math.round(column.categories.distinct)]];
  if (column.type === 'identifier') return [['Distinct', Math.round(column.distinct)]];
  if (column.type === 'date') {
    return [
      ['Earliest', formatDate(column.earliest)],
      ['Latest', formatDate(column.latest)],
    ];
  }
  if (column.type === undefined) return [];
  const { mean, std, min, max } = column.moments;
  const [[median]] = flatQuantiles(column.distribution, [0.5]);
  return Object.entries({ Mean: mean, Std: std, Min: min, Median: median, Max: max });
}

function remarkOn(column: ProfileColumn, { count, maxCategories }: Profile): string | undefined {
  if (column.type === 'identifier') return column.distinct > maxCategories ? 'distinct is an estimate' : undefined;
  if (column.type === 'date') return `${formatDate(column.earliest)} to ${formatDate(column.latest)}`;
  if (column.type === 'number') {
    const { min, max } = column.moments;
    return min < max ? `${formatWithin(min, max - min)} to ${formatWithin(max, max - min)}` : undefined;
  }
  if (column.type !== 'category' || column.categories.weights.length === 0) return undefined;
  const { categories, weights } = column.categories;
  return `${formatShare(weights[0] / count)} ${labelsOf(categories.slice(0, 1))}`;
}

function faultOf(column: ProfileColumn): Fault['kind'] | undefined {
  if (column.type === undefined) return 'empty';
  if (column.type === 'category') {
    return column.categories.distinct === 1 && column.categories.count > 1 ? 'constant' : undefined;
  }
  if (column.type !== 'number') return undefined;
  const { count, mean, min, max } = column.moments;
  if (count > 0 && !Number.isFinite(mean)) return 'non-finite';
  if (column.distribution.nonFinite > 0) return 'non-finite skipped';
  return count > 1 && min === max ? 'constant' : undefined;
}

function columnPanel(column: ProfileColumn, count: number, focus: Focus): Panel {
  if (column.type === 'category') return categoriesPanel(column.categories, focus, column.missing);
  const facts: Fact[] = [...factsOf(column), ['Missing', withShare(column.missing, count)]];
  if (column.type === 'number') {
    return { ...barsPanel([...massesOfBins(column.distribution, 0), [NaN, NaN, column.missing]], 'missing'), facts };
  }
  const note = column.type === 'identifier' ? NEVER_SHOWN : undefined;
  return { type: 'headline', title: 'Values', facts, note };
}

/** A row for each column, and the histogram or the categories of the one in focus. */
export function profileExtras(profile: Profile): Partial<DashboardTable> {
  const { count } = profile;
  const columns = Object.entries(profile.columns).map(([name, column]) => withoutSecrets(name, column));
  const rows = columns.map(
    (column) => new Map([['Type', column.type ?? ''], ['Missing', column.missing / count], ...factsOf(column)]),
  );
  const drawn = columns.findIndex(({ type }) => type === 'number' || type === 'category');
  return {
    columns: COLUMNS,
    cells: COLUMNS.map(({ heading }) => rows.map((row) => row.get(heading))),
    values: [],
    usualFeature: Math.max(0, drawn),
    faultOf: (feature) => faultOf(columns[feature]),
    remarkOf: (feature) => remarkOn(columns[feature], profile),
    featurePanels: (focus) => [columnPanel(columns[focus.feature!], count, focus)],
  };
}

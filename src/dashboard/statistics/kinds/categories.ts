import { maskText } from '../../../core/checks/index.js';
import { categorySharesOf } from '../../../drift/judge-categories.js';
import { categoryNames, type Categories, type Category } from '../../../statistics/index.js';
import { formatShare, formatValue } from '../../series/format.js';
import { tableOfPanels, type DashboardTable, type Focus, type ShareSource } from '../dashboard-table.js';
import { titleOfSides, type SideNames } from '../density-panels.js';
import { pageOf, rowFilter } from '../lists.js';
import type { Column, CoursePanel, Fact, ListPanel, ListRow } from '../panels.js';
import type { SpacedHistory } from '../spaced-history.js';

const MOST_FOLLOWED = 6;

/** A name for each category, without the credentials that a URL may hold. */
export const labelsOf = (categories: readonly Category[]): string[] => categoryNames(categories).map(maskText);

/** All bars are on one scale, whichever page or search they are on. */
function barList(title: string, columns: readonly Column[], all: readonly ListRow[], focus: Focus): ListPanel {
  const barsOf = ({ values }: ListRow): number[] => values.filter((_, column) => columns[column].bar) as number[];
  const longestBar = all.reduce((most, row) => Math.max(most, ...barsOf(row)), 0);
  const matches = rowFilter(focus.search);
  const found = all.filter(({ label }) => matches(label));
  const { items: rows, start } = pageOf(found, focus);
  return {
    type: 'list',
    title,
    noun: 'category',
    columns,
    rows,
    start,
    total: found.length,
    isOfFeatures: false,
    longestBar,
  };
}

/** A count and its share, such as "30 (3 %)". */
export const withShare = (count: number, total: number): string =>
  count > 0 ? `${formatValue(count)} (${formatShare(count / total)})` : '0';

/** The number of categories, which past `maxCategories` is an estimate. */
const distinctOf = ({ distinct, maxError }: Categories): number | string =>
  maxError > 0 ? `about ${formatValue(Math.round(distinct))}` : distinct;

/** The categories, the most frequent first. `missing` is the weight of the samples that their snapshot never saw. */
export function categoriesPanel(stats: Categories, focus: Focus, missing = 0): ListPanel {
  const { categories, weights, maxError } = stats;
  const total = stats.count + missing;
  const rows = labelsOf(categories).map((label, at) => ({ label, values: [weights[at], weights[at] / total] }));
  const columns: Column[] = [{ heading: 'Count' }, { heading: 'Share', isShare: true, bar: 'present' }];
  const facts: Fact[] = [
    ['Distinct', distinctOf(stats)],
    ['Missing', withShare(stats.missing + missing, total)],
  ];
  const note = `Only the most frequent are kept, and a count may be up to ${formatValue(maxError)} too low`;
  return { ...barList('Categories', columns, rows, focus), facts, note: maxError > 0 ? note : undefined };
}

/** Each category's share on both sides, the largest change first. A side may have no values. */
export function sharesPanel(both: readonly (Categories | undefined)[], sides: SideNames, focus: Focus): ListPanel {
  const shares = both.map((side) => side && categorySharesOf(side).listed);
  const categories = [...new Set(both.flatMap((side) => side?.categories ?? []))];
  const isExact = both.every((side) => !side?.maxError);
  const change = ({ values: [before, now] }: { values: number[] }): number => Math.abs(now - before);
  const rows = labelsOf(categories)
    .map((label, place) => {
      const [before, now] = shares.map((side) => side?.get(categories[place])?.share ?? 0);
      const remark = isExact && before === 0 ? 'not seen before' : undefined;
      return { label, values: [before, now], remark };
    })
    .sort((first, second) => change(second) - change(first));
  const columns: Column[] = [
    { heading: sides[0], isShare: true, bar: 'reference' },
    { heading: sides[1], isShare: true, bar: 'present' },
  ];
  const note = `Shares of the values that are present${isExact ? '' : ', which for rare ones are too low'}`;
  return { ...barList(titleOfSides(sides), columns, rows, focus), note };
}

/** The shares of the categories that are now most frequent. */
export function sharesOverTime({ all, total }: SpacedHistory<ShareSource>): CoursePanel {
  const { categories } = all.at(-1)!.item.of;
  const followed = categories.slice(0, MOST_FOLLOWED);
  function shareIn(stats: Categories, category: Category): number {
    const place = stats.categories.indexOf(category);
    // One that is not listed may have come, once only the most frequent are kept.
    return place >= 0 ? stats.weights[place] / stats.count : stats.maxError > 0 ? NaN : 0;
  }
  const x = Float64Array.from(all, ({ step }) => step);
  const values = followed.map((category) => Float64Array.from(all, ({ item }) => shareIn(item.of, category)));
  return {
    type: 'course',
    title: 'Shares over time',
    columns: labelsOf(categories)
      .slice(0, MOST_FOLLOWED)
      .map((heading) => ({ heading, role: 'line', isShare: true, isName: true })),
    span: [x[0], x.at(-1)!],
    courses: [{ x, values, total }],
    isSpaced: true,
    note: categories.length > followed.length ? `The ${followed.length} that are now most frequent` : undefined,
  };
}

/** Categories come and go, and change places, so they are not kept as features are. */
export const categoriesExtras = (stats: Categories): DashboardTable => ({
  ...tableOfPanels(stats.kind, (focus) => [categoriesPanel(stats, focus)]),
  shares: stats.categories.length > 0 ? { size: 8 * stats.categories.length, of: stats } : undefined,
});

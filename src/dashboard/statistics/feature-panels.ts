// The panels that show the latest values of every feature.
import { countOf, formatValue } from '../series/format.js';
import type { ListPanel, ProfilePanel } from './panels.js';
import { indexOfLargest } from '../series/points.js';
import { listed, type Focus } from './dashboard-table.js';
import { columnOfOrder, comparerFor, pageOf, rowFilter } from './lists.js';
import type { Kept } from './statistic-history.js';

const MOST_PROFILE_ROWS = 512;
/** A feature is an outlier this many times further from the median than most features are. */
const OUTLIER_FACTOR = 20;

/** The features in the order of their list. Unless a column is chosen, the bad ones come first. */
export function orderOf({ latest, faults }: Kept, sort?: string): number[] {
  const all = Array.from({ length: latest.features }, (_, feature) => feature);
  const isChosen = columnOfOrder(latest.columns, sort) >= 0;
  const order = isChosen ? sort : latest.order;
  const cells = latest.cells[columnOfOrder(latest.columns, order)];
  if (cells !== undefined) {
    const compare = comparerFor(order!);
    all.sort((a, b) => compare(listed(cells[a]), listed(cells[b])));
  }
  if (isChosen) return all;
  const others = new Set(faults.others);
  const isSound = (feature: number): boolean => faults.of(feature) === undefined;
  // Of those that went bad at one step, the worst comes first.
  const remembered = all.filter((feature) => !isSound(feature) && !others.has(feature));
  remembered.sort((a, b) => faults.of(a)!.step - faults.of(b)!.step || 0);
  return [...remembered, ...all.filter((feature) => others.has(feature)), ...all.filter(isSound)];
}

/** The features that match the search. */
export function listPanel(kept: Kept, focus: Focus, sort: string | undefined): ListPanel {
  const { latest, faults } = kept;
  const { title: subject, noun, columns, cells, features } = latest;
  const matches = rowFilter(focus.search);
  const isFound = (feature: number): boolean => matches(focus.labelOf(feature), faults.of(feature));
  const found = orderOf(kept, sort).filter((feature) => focus.search === '' || isFound(feature));
  const { items, start } = pageOf(found, focus);
  const rows = items.map((feature) => ({
    label: focus.labelOf(feature),
    values: cells.map((column) => listed(column[feature])),
    fault: faults.of(feature),
    remark: latest.remarkOf?.(feature),
  }));
  const title = features > 1 ? `${subject} by ${noun}` : subject;
  return { type: 'list', title, noun, columns, rows, start, total: found.length, isOfFeatures: true };
}

function medianOf(values: Float64Array): number {
  const sorted = values.filter(Number.isFinite).sort();
  return sorted[sorted.length >> 1];
}

/** All features along their index, if they have a centre. */
export function profilePanel({ latest, faults }: Kept, { labelOf, isWhole }: Focus): ProfilePanel | undefined {
  const { columns, values, features, noun } = latest;
  const centre = columns.findIndex(({ role }) => role === 'centre');
  if (centre < 0) return undefined;
  const usual = values.map(medianOf);
  const departureOf = (feature: number, column: number): number =>
    Math.abs(values[column][feature] - usual[column]) || 0;
  const departures = values[centre].map((_, feature) =>
    faults.of(feature)?.kind === 'non-finite'
      ? Infinity
      : columns.reduce((most, _, column) => Math.max(most, departureOf(feature, column)), 0),
  );

  const size = isWhole ? 1 : Math.ceil(features / MOST_PROFILE_ROWS);
  const x = Float64Array.from({ length: Math.ceil(features / size) }, (_, group) => {
    return group * size + indexOfLargest(departures.subarray(group * size, (group + 1) * size));
  });
  const gaps = values[centre].map((value, feature) => (Number.isFinite(value) ? departureOf(feature, centre) : 0));
  const outlier = indexOfLargest(gaps);
  const value = `${columns[centre].heading.toLowerCase()} ${formatValue(values[centre][outlier])}`;
  const standsOut = gaps[outlier] > OUTLIER_FACTOR * medianOf(gaps);
  return {
    type: 'profile',
    title: `Across ${noun}s`,
    columns,
    x,
    values: values.map((column) => x.map((feature) => column[feature])),
    labels: Array.from(x, labelOf),
    notable: indexOfLargest(x.map((feature) => departures[feature])),
    note: size > 1 ? `The most extreme of every ${countOf(size, noun)}` : undefined,
    alert: standsOut ? `Furthest from the others: ${noun} ${labelOf(outlier)}, with ${value}` : undefined,
  };
}

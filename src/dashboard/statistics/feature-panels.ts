// The panels that show the latest values of every feature.
import { countOf, formatStep, formatValue } from '../series/format.js';
import { nameFilter } from '../series/name-filter.js';
import { ROWS_PER_PAGE, type Fault, type ListPanel, type ProfilePanel } from './panels.js';
import { indexOfLargest } from '../series/points.js';
import { listed, type DashboardTable, type Focus } from './dashboard-table.js';
import type { Kept } from './statistic-history.js';

const MOST_PROFILE_ROWS = 512;
/** A feature is an outlier this many times further from the median than most features are. */
const OUTLIER_FACTOR = 20;

/** The part of a list that a focus asks for, and where that starts. */
export function pageOf<Item>(items: readonly Item[], { start, isWhole }: Focus): { items: Item[]; start: number } {
  if (isWhole) return { items: [...items], start: 0 };
  const first = start < items.length ? start : 0;
  return { items: items.slice(first, first + ROWS_PER_PAGE), start: first };
}

function orderOf({ latest, faults }: Kept, sort: string | undefined): number[] {
  const all = Array.from({ length: latest.features }, (_, feature) => feature);
  const chosen = latest.columns.some(({ heading }) => heading === sort?.replace(/^-/, '')) ? sort : undefined;
  const by = chosen ?? `-${latest.rankedBy}`;
  const keys = latest.values[latest.columns.findIndex(({ heading }) => heading === by.replace(/^-/, ''))];
  if (keys !== undefined) {
    const sign = by.startsWith('-') ? -1 : 1;
    const isNan = (feature: number): number => Number(Number.isNaN(keys[feature]));
    all.sort((a, b) => isNan(a) - isNan(b) || sign * (keys[a] - keys[b]));
  }
  if (chosen !== undefined) return all;
  const others = new Set(faults.others);
  const isSound = (feature: number): boolean => faults.of(feature) === undefined;
  return [...faults.nonFinite, ...all.filter((feature) => others.has(feature)), ...all.filter(isSound)];
}

/** Names the first feature that went bad, and counts the others. */
export function describeFaults(
  { latest, faults }: Kept,
  { labelOf }: Focus,
  stepName: string,
): Pick<ListPanel, 'note' | 'alert'> {
  const { nonFinite, others } = faults;
  const counts = new Map<Fault['kind'], number>();
  for (const { kind } of others.map((feature) => faults.of(feature)!)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const note = Array.from(counts, ([kind, count]) => `${formatStep(count)} ${kind}`).join(' · ');
  if (nonFinite.length === 0) return { note };

  const { step } = faults.of(nonFinite[0])!;
  if (latest.features === 1) return { note, alert: `First non-finite value at ${stepName} ${formatStep(step)}` };
  const alike = nonFinite.filter((feature) => faults.of(feature)!.step === step).length - 1;
  const first = `${labelOf(nonFinite[0])}${alike > 0 ? ` and ${formatStep(alike)} more` : ''}`;
  const affected = `${countOf(nonFinite.length, latest.noun)} had non-finite values`;
  return { note, alert: `${affected}: first ${first}, at ${stepName} ${formatStep(step)}` };
}

/** The features that match the search. Unless a column is chosen, the bad ones come first. */
export function listPanel(kept: Kept, focus: Focus, sort: string | undefined): ListPanel {
  const { title: subject, noun, columns, cells, features } = kept.latest;
  const matches = nameFilter(focus.search);
  const found = orderOf(kept, sort).filter((feature) => focus.search === '' || matches(focus.labelOf(feature)));
  const { items, start } = pageOf(found, focus);
  const rows = items.map((feature) => ({
    label: focus.labelOf(feature),
    values: cells.map((column) => listed(column[feature])),
    fault: kept.faults.of(feature),
  }));
  const title = features > 1 ? `${subject} by ${noun}` : subject;
  return { type: 'list', title, noun, columns, rows, start, total: found.length, isChoosable: true };
}

function medianOf(values: Float64Array): number {
  const sorted = values.filter(Number.isFinite).sort();
  return sorted[sorted.length >> 1];
}

/** All features along their index, if they have a centre. */
export function profilePanel(latest: DashboardTable, { labelOf, isWhole }: Focus): ProfilePanel | undefined {
  const { columns, values, features, noun } = latest;
  const centre = columns.findIndex(({ role }) => role === 'centre');
  if (centre < 0) return undefined;
  const usual = values.map(medianOf);
  const departureOf = (feature: number, column: number): number =>
    Math.abs(values[column][feature] - usual[column]) || 0;
  const departures = values[centre].map((_, feature) =>
    columns.reduce((most, _, column) => Math.max(most, departureOf(feature, column)), 0),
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

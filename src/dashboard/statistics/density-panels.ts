import { slotsOf, type BarsPanel, type Binned, type HeatPanel, type NanName } from './panels.js';
import { unionOf, type Span } from '../series/points.js';
import type { Density, DensitySource } from './dashboard-table.js';
import type { SpacedHistory } from './spaced-history.js';
import { areWhole, bulkOf, evenEdges, massesOf, rebin, wholeEdges, type Mass } from './masses.js';

const BINS = 48;
const FEWEST_BINS = 12;
const MOST_OWN_BINS = 256;

const isBinned = (density: Density): density is Binned => 'edges' in density;
const toMasses = (density: Density): readonly Mass[] => (isBinned(density) ? massesOf(density) : density);

const ESTIMATED = 'Estimated from other bins';
/** A mass that reaches over this share of a bin is shared out by a guess that shows. */
const LEAST_GUESSED = 0.25;

/** Whether the source's bins are so wide that its weights in these can only be estimated. */
function isGuessed(masses: readonly Mass[], edges: Float64Array): boolean {
  const least = LEAST_GUESSED * (edges[1] - edges[0]);
  return masses.some(([from, to, weight]) => weight > 0 && to - from > least);
}

function edgesOver(sides: readonly (readonly Mass[])[], bins: number): { edges: Float64Array; isWhole: boolean } {
  const span = unionOf(sides.map(bulkOf));
  const isWhole = span !== undefined && sides.every(areWhole);
  return { edges: isWhole ? wholeEdges(span, bins) : evenEdges(span ?? [0, 1], bins), isWhole };
}

/** A histogram keeps its own edges, and anything else gets even ones. */
export function barsPanel(density: Density, nanName: NanName = 'NaN'): BarsPanel {
  if (isBinned(density)) return { type: 'bars', title: 'Histogram', bins: density, nanName };
  const { edges, isWhole } = edgesOver([density], BINS);
  const note = isGuessed(density, edges) ? ESTIMATED : undefined;
  return { type: 'bars', title: 'Histogram', bins: rebin(density, edges), isWhole, nanName, note };
}

/** What the two sides of a comparison are called. */
export type SideNames = NonNullable<BarsPanel['sides']>;

/** The title of a comparison, such as "Old and new". */
export const titleOfSides = ([reference, present]: SideNames): string => `${reference} and ${present.toLowerCase()}`;

/** Both on the same edges, so that their bars can be compared. Few samples get few bins, or chance would look like change. */
export function comparisonPanel(both: readonly (readonly Mass[])[], sides: SideNames): BarsPanel {
  const weights = both.map((masses) => masses.reduce((sum, [, , weight]) => sum + weight, 0));
  const bins = Math.max(FEWEST_BINS, Math.min(BINS, Math.round(Math.sqrt(Math.min(...weights)))));
  const { edges, isWhole } = edgesOver(both, bins);
  const [before, now] = both.map((masses) => rebin(masses, edges));
  return { type: 'bars', title: titleOfSides(sides), bins: now, reference: before, isWhole, sides, nanName: 'missing' };
}

/** What is known of one column of a heat map. */
interface HeatColumn {
  readonly feature: number | undefined;
  readonly bulk: Span | undefined;
  readonly ownEdges: Float64Array | undefined;
  /** On the map's latest edges, which seldom move once it has a few columns. */
  binned?: { readonly edges: Float64Array; readonly slots: Float64Array; readonly isGuessed: boolean };
}

const heatColumns = /* @__PURE__ */ new WeakMap<DensitySource, HeatColumn>();

const areSame = (one: Float64Array | undefined, other: Float64Array): boolean =>
  one?.length === other.length && one.every((edge, index) => edge === other[index]);

function columnOf(source: DensitySource, feature: number | undefined): HeatColumn {
  const known = heatColumns.get(source);
  if (known !== undefined && known.feature === feature) return known;
  const density = source.of(feature);
  const made = { feature, bulk: bulkOf(toMasses(density)), ownEdges: isBinned(density) ? density.edges : undefined };
  heatColumns.set(source, made);
  return made;
}

function binnedOn(edges: Float64Array, source: DensitySource, column: HeatColumn): NonNullable<HeatColumn['binned']> {
  if (column.binned && areSame(column.binned.edges, edges)) return column.binned;
  const density = source.of(column.feature);
  const isOwn = isBinned(density) && areSame(density.edges, edges);
  const slots = Float64Array.from(slotsOf(isOwn ? density : rebin(toMasses(density), edges)));
  return (column.binned = { edges, slots, isGuessed: !isOwn && isGuessed(toMasses(density), edges) });
}

/** The distributions on common edges: their own if they all share them, and otherwise even ones. */
export function heatPanel({ all, total }: SpacedHistory<DensitySource>, feature: number | undefined): HeatPanel {
  const columns = all.map(({ item }) => columnOf(item, feature));
  const own = columns[0].ownEdges;
  const keepsEdges = own && own.length <= MOST_OWN_BINS + 1 && columns.every(({ ownEdges }) => areSame(ownEdges, own));
  const edges = keepsEdges ? own : evenEdges(unionOf(columns.map(({ bulk }) => bulk)) ?? [0, 1], BINS);
  const binned = all.map(({ item }, at) => binnedOn(edges, item, columns[at]));
  return {
    type: 'heat',
    title: 'Distribution over time',
    steps: Float64Array.from(all, ({ step }) => step),
    edges,
    counts: binned.map(({ slots }) => slots),
    total,
    note: binned.some((column) => column.isGuessed) ? ESTIMATED : undefined,
    nanName: all.find(({ item }) => item.nanName)?.item.nanName ?? 'NaN',
  };
}

/** A heat map with at most `most` of its columns, the first and the last among them. */
export function thinHeatPanel(panel: HeatPanel, most: number): HeatPanel {
  const { steps, counts } = panel;
  if (steps.length <= most) return panel;
  const kept = Array.from({ length: most }, (_, column) => Math.round((column * (steps.length - 1)) / (most - 1)));
  return {
    ...panel,
    steps: Float64Array.from(kept, (column) => steps[column]),
    counts: kept.map((column) => counts[column]),
  };
}

import { countOf } from '../series/format.js';
import { slotsOf, type BarsPanel, type Binned, type HeatPanel, type NanName } from './panels.js';
import { unionOf, type Span } from '../series/points.js';
import type { Density } from './dashboard-table.js';
import type { DensityAtStep, DensityHistory } from './statistic-history.js';
import { areWhole, bulkOf, evenEdges, massesOf, rebin, wholeEdges, type Mass } from './masses.js';

const BINS = 48;
const FEWEST_BINS = 12;
/** A distribution is binned once, this finely, as the edges of the whole map move with each new one. */
const FINE_BINS = 512;
const MOST_OWN_BINS = 256;

const isBinned = (density: Density): density is Binned => 'edges' in density;
const toMasses = (density: Density): readonly Mass[] => (isBinned(density) ? massesOf(density) : density);
const edgesFor = (spans: readonly (Span | undefined)[]): Float64Array => evenEdges(unionOf(spans) ?? [0, 1], BINS);

function edgesOver(sides: readonly (readonly Mass[])[], bins: number): { edges: Float64Array; isWhole: boolean } {
  const span = unionOf(sides.map(bulkOf));
  const isWhole = span !== undefined && sides.every(areWhole);
  return { edges: isWhole ? wholeEdges(span, bins) : evenEdges(span ?? [0, 1], bins), isWhole };
}

/** A histogram keeps its own edges, and anything else gets even ones. */
export function barsPanel(density: Density, nanName: NanName = 'NaN'): BarsPanel {
  if (isBinned(density)) return { type: 'bars', title: 'Histogram', bins: density, nanName };
  const { edges, isWhole } = edgesOver([density], BINS);
  return { type: 'bars', title: 'Histogram', bins: rebin(density, edges), isWhole, nanName };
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

interface Prepared {
  readonly feature: number | undefined;
  readonly bins: Binned;
  readonly isOwn: boolean;
  readonly bulk: Span | undefined;
}

const prepared = /* @__PURE__ */ new WeakMap<DensityAtStep, Prepared>();

function prepare(atStep: DensityAtStep, feature: number | undefined): Prepared {
  const known = prepared.get(atStep);
  if (known !== undefined && known.feature === feature) return known;
  const density = atStep.density.of(feature);
  const bulk = bulkOf(toMasses(density));
  const isOwn = isBinned(density);
  const made = { feature, isOwn, bulk, bins: isOwn ? density : rebin(density, evenEdges(bulk ?? [0, 1], FINE_BINS)) };
  prepared.set(atStep, made);
  return made;
}

const describeSpacing = (shown: number, total: number): string | undefined =>
  total > shown ? `${shown} of ${countOf(total, 'distribution')}, evenly spaced` : undefined;

/** The distributions on common edges: their own if they all share them, and otherwise even ones. */
export function heatPanel({ all, total }: DensityHistory, feature: number | undefined): HeatPanel {
  const binned = all.map((atStep) => prepare(atStep, feature));
  const own = binned[0].bins.edges;
  const hasOwnEdges = ({ isOwn, bins: { edges } }: Prepared): boolean =>
    isOwn && edges.length === own.length && edges.every((edge, index) => edge === own[index]);
  const keepsEdges = own.length <= MOST_OWN_BINS + 1 && binned.every(hasOwnEdges);
  const edges = keepsEdges ? own : edgesFor(binned.map(({ bulk }) => bulk));
  const counts = binned.map(({ bins }) => Float64Array.from(slotsOf(keepsEdges ? bins : rebin(massesOf(bins), edges))));
  const steps = Float64Array.from(all, ({ step }) => step);
  const note = describeSpacing(all.length, total);
  const nanName = all.find(({ density }) => density.nanName)?.density.nanName ?? 'NaN';
  return { type: 'heat', title: 'Distribution over time', steps, edges, counts, total, note, nanName };
}

/** A heat map with at most `most` of its columns, the first and the last among them. */
export function thinHeatPanel(panel: HeatPanel, most: number): HeatPanel {
  const { steps, counts, total } = panel;
  if (steps.length <= most) return panel;
  const kept = Array.from({ length: most }, (_, column) => Math.round((column * (steps.length - 1)) / (most - 1)));
  return {
    ...panel,
    steps: Float64Array.from(kept, (column) => steps[column]),
    counts: kept.map((column) => counts[column]),
    note: describeSpacing(most, total),
  };
}

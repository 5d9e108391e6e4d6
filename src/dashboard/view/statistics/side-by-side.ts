// Which statistics stand beside each other, and on which scale.
import { compareNames } from '../../../runs/compare-runs.js';
import { formatValue, formatWithin, spanOver, unionOf, type Span } from '../../series/index.js';
import { slotsOf, type Panel, type Picture } from '../../statistics/panels.js';
import { chosenCourse } from './row-values.js';
import type { Pictured } from './use-picture.js';

/** One that would widen the scale of the usual layer by more than this would flatten it, and keeps its own. */
const MOST_WIDENING = 20;
/** These differ in scale from a layer's weights, and from each other. */
const PARTS = { gradients: /grad/i, updates: /update/i, activations: /activ/i, biases: /bias/i };

/** The scale that a card shares with its neighbours. */
export interface SharedScale {
  readonly span: Span | undefined;
}

/** The panel that stands for a statistic when layers are side by side. */
export const layerPanelOf = ({ panels }: Picture): Panel | undefined =>
  (['heat', 'course', 'bars'] as const).map((type) => panels.find((panel) => panel.type === type)).find(Boolean) ??
  panels[0];

/** Where the finite values of a panel lie. One of scores, or with no finite value, has nothing to share. */
function valueSpanOf(panel: Panel, picture: Picture): Span | undefined {
  const hasBins = (slots: Float64Array | number[]): boolean => slots.slice(1, -2).some((count) => count > 0);
  if (panel.type === 'heat') return panel.counts.some(hasBins) ? spanOver(panel.edges) : undefined;
  if (panel.type === 'bars') return hasBins(slotsOf(panel.bins)) ? spanOver(panel.bins.edges) : undefined;
  if (panel.type !== 'course' || panel.baseline !== undefined) return undefined;
  const drawn = chosenCourse(panel, picture).values.filter((_, column) => {
    return ['low', 'centre', 'high'].includes(panel.columns[column].role!);
  });
  return unionOf(drawn.map(spanOver));
}

const widthOf = ([from, to]: Span): number => to - from;

function sharedSpan(spans: readonly Span[]): Span | undefined {
  const wide = spans.filter((span) => widthOf(span) > 0).sort((a, b) => widthOf(a) - widthOf(b));
  const usual = wide[(wide.length - 1) >> 1];
  if (usual === undefined) return undefined;
  return unionOf(spans.filter((span) => widthOf(unionOf([span, usual])!) <= MOST_WIDENING * widthOf(usual)));
}

/** The span on which to draw a panel, if not its own, and what to say of one that does not fit. */
export function fitToScale(panel: Panel, picture: Picture, { span }: SharedScale): { span?: Span; alert?: string } {
  const own = valueSpanOf(panel, picture);
  if (span === undefined || (own === undefined && panel.type === 'course')) return {};
  if (own === undefined || (own[0] >= span[0] && own[1] <= span[1])) return { span };
  const others = span.map((end) => formatWithin(end, widthOf(span))).join(' to ');
  const factor = widthOf(unionOf([own, span])!) / widthOf(span);
  return {
    alert: `On a scale of its own: it reaches ${formatValue(Number(factor.toPrecision(2)))} times as far as the shared one, ${others}`,
  };
}

/** Weights stand beside weights and gradients beside gradients, with the same layer of two runs as neighbours. */
export function sideBySide(
  statistics: readonly Pictured[],
): { section: string; members: Pictured[]; scale: SharedScale }[] {
  const families = new Map<string, Pictured[]>([['Side by side', []]]);
  for (const statistic of [...statistics].sort((a, b) => compareNames(a.of.name, b.of.name))) {
    const parts = Object.entries(PARTS).flatMap(([part, pattern]) => (pattern.test(statistic.of.name) ? part : []));
    const section = parts.length > 0 ? `Side by side: ${parts.join(' of ')}` : 'Side by side';
    if (layerPanelOf(statistic.picture))
      (families.get(section) ?? families.set(section, []).get(section)!).push(statistic);
  }
  return Array.from(families, ([section, members]) => {
    const spans = members.map(({ picture }) => valueSpanOf(layerPanelOf(picture)!, picture));
    return { section, members, scale: { span: sharedSpan(spans.filter((span) => span !== undefined)) } };
  });
}

import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { LayerCourse, Measure } from '../../layers/looks.js';
import type { Scale } from './measures.js';

/** Of the drawing, in its own units. A value at the bottom of the scale still leaves a line. */
const SIZE = 100;
const FLOOR = 4;

interface StripProps {
  readonly layer: LayerCourse;
  readonly measure: Measure;
  readonly scale: Scale;
  /** Look `i` reaches from `edges[i]` to `edges[i + 1]`, on an axis from 0 to 1. */
  readonly edges: readonly number[];
  /** The look that is being read. */
  readonly look: number;
}

/** A bar for each look that has a height. */
function barsOf(edges: readonly number[], heightAt: (look: number) => number): string {
  const bars = edges.slice(1).map((right, look) => {
    const top = SIZE - FLOOR - (SIZE - FLOOR) * heightAt(look);
    const [from, to, y] = [SIZE * edges[look], SIZE * right, top].map((place) => place.toFixed(2));
    return Number.isNaN(top) ? '' : `M${from} ${SIZE}V${y}H${to}V${SIZE}z`;
  });
  return bars.join('');
}

/** One measure of one layer over time. */
export function Strip({ layer, measure, scale, edges, look }: StripProps): VNode {
  const [values, faults] = useMemo(() => {
    const course = layer[measure];
    return [
      barsOf(edges, (at) => (Number.isFinite(course[at]) ? scale.heightOf(course[at]) : NaN)),
      barsOf(edges, (at) => (layer.isNonFinite[at] && !Number.isFinite(course[at]) ? 1 : NaN)),
    ];
  }, [layer, scale, edges]);
  const cursor = (SIZE * (edges[look] + edges[look + 1])) / 2;
  return (
    <svg class="rxm-strip" viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" aria-hidden="true">
      <path class="rxm-strip-values" d={values} />
      <path class="rxm-strip-faults" d={faults} />
      <path class="rxm-strip-cursor" d={`M${cursor} 0V${SIZE}`} />
    </svg>
  );
}

// How each measure of a layer is named, scaled and written.
import { MEASURES, type LayerCourse, type Looks, type Measure } from '../../layers/looks.js';
import { formatShare, formatValue, toCsv } from '../../series/index.js';
import type { CsvFile } from '../card.js';

export const HEADINGS: Readonly<Record<Measure, string>> = {
  gradients: 'Gradient size',
  updates: 'Update size',
  inactive: 'Dead or saturated',
};

/** A loop of your own may give only some parts of its layers. */
export function measuresOf({ layers }: Looks): readonly Measure[] {
  const given = MEASURES.filter((measure) =>
    layers.some((layer) => layer[measure].some((value) => !Number.isNaN(value))),
  );
  return given.length > 0 ? given : MEASURES;
}

/** One for all layers, so that their heights can be compared. */
export interface Scale {
  readonly label: string;
  /** From 0 to 1. */
  heightOf(value: number): number;
}

const SHARES: Scale = { label: '0 to 100 %', heightOf: (share) => share };
/** Over a narrower range, ordinary noise would look like a fault. */
const FEWEST_DECADES = 3;

export function scaleOf({ layers }: Looks, measure: Measure): Scale {
  if (measure === 'inactive') return SHARES;
  const sizes = layers.flatMap((layer) => [...layer[measure]]).filter((size) => size > 0 && size < Infinity);
  if (sizes.length === 0) return { label: '', heightOf: () => 0 };
  const top = Math.ceil(Math.log10(sizes.reduce((a, b) => Math.max(a, b))));
  const bottom = Math.min(top - FEWEST_DECADES, Math.floor(Math.log10(sizes.reduce((a, b) => Math.min(a, b)))));
  const [from, to] = [bottom, top].map((exponent) => formatValue(Number(`1e${exponent}`)));
  return {
    label: `${from} to ${to}, log`,
    heightOf: (size) => Math.max(0, Math.min(1, (Math.log10(size) - bottom) / (top - bottom))),
  };
}

/** A layer's value at one look, as text. */
export function readingOf(layer: LayerCourse, measure: Measure, look: number): string {
  const value = layer[measure][look];
  if (Number.isNaN(value)) return layer.isNonFinite[look] ? 'NaN' : '–';
  if (measure !== 'inactive') return formatValue(Number(value.toPrecision(2)));
  return `${formatShare(value)} ${layer.isBounded ? 'saturated' : 'dead'}`;
}

export function looksCsv({ steps, layers, isThinned }: Looks): CsvFile {
  const rows = Array.from(steps).flatMap((step, look) =>
    layers.map(({ name, gradients, updates, inactive, isBounded, isNonFinite }) => {
      const shares = isBounded ? [NaN, inactive[look]] : [inactive[look], NaN];
      const values = [gradients[look], updates[look], ...shares].map((value) => (Number.isNaN(value) ? '' : value));
      return [step, name, ...values, isNonFinite[look] || 0];
    }),
  );
  const headings = ['step', 'layer', 'gradient_rms', 'update_ratio', 'dead_share', 'saturated_share', 'non_finite'];
  return { parts: [toCsv([headings, ...rows])], isPartial: isThinned };
}

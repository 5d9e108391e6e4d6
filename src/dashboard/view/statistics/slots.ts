// The slots of a histogram in words: what is below its edges, each bin, what is above them, and NaN.
import { formatShare, formatStep } from '../../series/index.js';
import type { NanName } from '../../statistics/panels.js';
import { formatEdge } from './cell-axes.js';

type Slots = readonly number[] | Float64Array;

export const totalOf = (slots: Slots): number => [...slots].reduce((total, value) => total + value, 0);

/** Of all values, NaN among them. */
export function sharesOf(slots: Slots): number[] {
  const total = totalOf(slots) || 1;
  return Array.from(slots, (count) => count / total);
}

export function slotName(edges: Float64Array, slot: number, nanName: NanName): string {
  if (slot > edges.length) return nanName;
  if (slot === 0) return `below ${formatEdge(edges, 0)}`;
  return slot === edges.length
    ? `above ${formatEdge(edges, slot - 1)}`
    : `${formatEdge(edges, slot - 1)} to ${formatEdge(edges, slot)}`;
}

/** The same where the values are whole numbers, which a bin holds up to but not at its upper edge. */
export function wholeSlotName(edges: Float64Array, slot: number, nanName: NanName): string {
  if (slot === 0 || slot >= edges.length) return slotName(edges, slot, nanName);
  return [...new Set([edges[slot - 1], edges[slot] - 1])].map(formatStep).join(' to ');
}

/** The shares that lie outside the edges, if any do. */
export function describeOverflow(edges: Float64Array, slots: Slots): string | undefined {
  const shares = sharesOf(slots);
  const outside = [0, edges.length].filter((slot) => shares[slot] > 1e-9);
  const parts = outside.map((slot) => `${formatShare(shares[slot])} ${slotName(edges, slot, 'NaN')}`);
  return parts.length > 0 ? `Outside the edges, in red: ${parts.join(' and ')}` : undefined;
}

/** Such as "90 % NaN", if any are. */
export function describeNan(slots: Slots, nanName: NanName): string | undefined {
  const share = sharesOf(slots).at(-1)!;
  return share > 0 ? `${formatShare(share)} ${nanName}` : undefined;
}

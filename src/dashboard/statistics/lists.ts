// How lists are searched, sorted and paged: by the server, and by a page that has all their rows.
import { nameFilter } from '../series/name-filter.js';
import type { Focus } from './dashboard-table.js';
import type { Column, Fault } from './panels.js';

/** A test of a row by its name, or by the whole word for its fault, such as "constant". */
export function rowFilter(search: string): (label: string, fault?: Fault) => boolean {
  const matches = nameFilter(search);
  const words = ` ${search.trim().toLowerCase()} `;
  return (label, fault) => matches(label) || (fault !== undefined && ` ${fault.kind} `.includes(words));
}

/** The column that an order names, or −1. */
export const columnOfOrder = (columns: readonly Column[], order: string | undefined): number =>
  columns.findIndex(({ heading }) => heading === order?.replace(/^-/, ''));

type Key = number | string;

const isBlank = (key: Key): boolean => key === '' || Number.isNaN(key);

/** Compares in rising order, or falling after `-`. What has no value comes last in both. */
export function comparerFor(order: string): (one: Key, other: Key) => number {
  const sign = order.startsWith('-') ? -1 : 1;
  return (one, other) =>
    Number(isBlank(one)) - Number(isBlank(other)) || sign * (one < other ? -1 : Number(one > other));
}

/** The part of a list that a focus asks for, and where that starts. */
export function pageOf<Item>(
  items: readonly Item[],
  { start, rows }: Pick<Focus, 'start' | 'rows'>,
): { items: Item[]; start: number } {
  const first = start < items.length && rows < items.length ? start : 0;
  return { items: items.slice(first, first + rows), start: first };
}

import type { Cell, Column as SnapshotColumn, SnapshotTable } from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import type { Mass } from './masses.js';
import type { Binned, Column, Fault, ListPanel, Panel } from './panels.js';

/** What the panels of a kind's own are made for. */
export interface Focus {
  /** `undefined` for all together. */
  readonly feature: number | undefined;
  readonly search: string;
  readonly start: number;
  /** Leave nothing out. */
  readonly isWhole: boolean;
  labelOf(feature: number): string;
}

/** The values of a feature, or of all together: in the user's own bins, or else as masses that need binning. */
export type Density = Binned | readonly Mass[];

/** What a kind may add to its columns, for richer cards. They are made for each input, so what costs time is lazy. */
export interface Extras {
  /** The values of all features together, and how they were pooled. */
  readonly pooled?: { readonly values: readonly number[]; readonly how: string };
  /** Named features are otherwise taken to have units of their own, and are pooled only on request. */
  readonly hasOneUnit?: boolean;
  /** The heading by which the list falls, unless another is chosen. */
  readonly rankedBy?: string;
  /** Each feature's weight and the non-finite values left out, from which a feature that had them is told. */
  readonly counts?: Float64Array;
  readonly skipped?: number;
  faultOf?(feature: number): Fault['kind'] | undefined;
  /** Values of the whole, which are charted and compared as metrics are. */
  readonly metrics?: Readonly<Record<string, number>>;
  /** The distribution itself, and about how many numbers keeping it takes. */
  readonly density?: { readonly size: number; of(feature: number | undefined): Density };
  /** Whether `panels` go before those that every kind has. */
  readonly leadsWithOwn?: boolean;
  panels?(focus: Focus): Panel[];
}

/** A snapshot as the dashboard keeps it. Its rows are called features here, whatever their `noun`. */
export interface DashboardTable extends Extras, Pick<SnapshotTable, 'title' | 'noun' | 'names'> {
  readonly kind: string;
  readonly features: number;
  readonly columns: readonly Column[];
  /** `cells[column][feature]`, to be listed. */
  readonly cells: readonly ArrayLike<Cell>[];
  /** The same as numbers, to be drawn and sorted. Text is NaN. */
  readonly values: readonly Float64Array[];
}

const inWords = (name: string): string =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

const numbersOf = ({ values }: SnapshotColumn): Float64Array =>
  values instanceof Float64Array
    ? values
    : Float64Array.from(values, (cell) => (typeof cell === 'string' ? NaN : Number(cell)));

/** A cell as the page gets it. */
export const listed = (cell: Cell): number | string => (cell instanceof Date ? cell.toISOString() : (cell ?? ''));

function headlinePanels({ headline = [] }: SnapshotTable): ListPanel[] {
  const rows = headline.map(({ name, value }) => ({ label: inWords(name), values: [listed(value)] }));
  // Every card's subtitle has the count.
  if (headline.every(({ name }) => name === 'count')) return [];
  const columns = [{ heading: 'Value' }];
  return [
    { type: 'list', title: 'Overall', noun: 'metric', columns, rows, start: 0, total: rows.length, isChoosable: false },
  ];
}

/** The cards that any kind gets: its rows, their course over time if a column has a role, and its headline values. */
export function plainTable(kind: string, table: SnapshotTable): DashboardTable {
  const { title, noun, names, shape, headline = [] } = table;
  const shown = table.columns.filter(({ isDetail }) => !isDetail);
  const charted = headline.filter(({ isCharted, value }) => isCharted && typeof value === 'number');
  return {
    kind,
    title,
    noun,
    names,
    features: sizeOf(shape),
    columns: shown.map(({ name, heading = inWords(name), role }) => ({ heading, role })),
    cells: shown.map(({ values }) => values),
    values: shown.map(numbersOf),
    metrics: Object.fromEntries(charted.map(({ name, value }) => [name, value as number])),
    panels: () => headlinePanels(table),
  };
}

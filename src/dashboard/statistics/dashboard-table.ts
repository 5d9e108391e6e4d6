import type { Cell, Column as SnapshotColumn, SnapshotTable } from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import type { Categories } from '../../statistics/index.js';
import { capitalized } from '../series/format.js';
import type { Mass } from './masses.js';
import type { Binned, Column, Estimate, Fact, Fault, NanName, Panel } from './panels.js';

/** What the panels of a kind's own are made for. */
export interface Focus {
  /** `undefined` for all together. */
  readonly feature: number | undefined;
  /** Of the kind's own list. */
  readonly search: string;
  readonly start: number;
  /** The most rows of a list. */
  readonly rows: number;
  /** Leave nothing out. */
  readonly isWhole: boolean;
  labelOf(feature: number): string;
}

/** The values of a feature, or of all together: in the user's own bins, or else as masses that need binning. */
export type Density = Binned | readonly Mass[];

/** A snapshot's distribution, and about how many numbers keeping it takes. */
export interface DensitySource {
  readonly size: number;
  readonly nanName?: NanName;
  of(feature: number | undefined): Density;
}

/** A snapshot's categories, to be followed over time. */
export interface ShareSource {
  readonly size: number;
  readonly of: Categories;
}

/** What a kind may add to its columns, for richer cards. They are made for each input, so what costs time is lazy. */
export interface Extras {
  /** The values of all features together, and how they were pooled. */
  readonly pooled?: { readonly values: readonly number[]; readonly how: string };
  /** Named features are otherwise taken to have units of their own, and are pooled only on request. */
  readonly hasOneUnit?: boolean;
  /** The order of the list, as a `Choice` has it, unless another is chosen. */
  readonly order?: string;
  /** The feature that is shown until one is chosen. */
  readonly usualFeature?: number;
  /** Each feature's weight and the non-finite values left out, from which a feature that had them is told. */
  readonly counts?: Float64Array;
  readonly skipped?: number;
  /** Whether it has no samples, where there are no `counts` to say so. */
  readonly isEmpty?: boolean;
  faultOf?(feature: number): Fault['kind'] | undefined;
  /** What has changed in a feature that has drifted. */
  causeOf?(feature: number): string | undefined;
  /** What is wrong with the whole, and with no one feature. */
  readonly alarm?: string;
  /** A few words for a feature's row. */
  remarkOf?(feature: number): string | undefined;
  /** The headline values of a statistic that has one feature. */
  estimates?(): Estimate[];
  /** A value that the course is set against. */
  readonly baseline?: number;
  /** Values of the whole, which are charted and compared as metrics are. */
  readonly metrics?: Readonly<Record<string, number>>;
  readonly density?: DensitySource;
  readonly shares?: ShareSource;
  /** These go before the panels that every kind has. With one feature, they take the place of its list. */
  leadingPanels?(focus: Focus): Panel[];
  panels?(focus: Focus): Panel[];
  /** Those that show the feature in focus. */
  featurePanels?(focus: Focus): Panel[];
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

/** A name in camel case, as a heading. */
export const inWords = (name: string): string =>
  capitalized(name).replace(/(?!^)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

const numbersOf = ({ values }: SnapshotColumn): Float64Array =>
  values instanceof Float64Array
    ? values
    : Float64Array.from(values, (cell) => (typeof cell === 'string' ? NaN : Number(cell)));

/** A cell as the page gets it. */
export const listed = (cell: Cell): number | string => (cell instanceof Date ? cell.toISOString() : (cell ?? ''));

function headlinePanels({ headline = [] }: SnapshotTable): Panel[] {
  // Every card's subtitle has the count.
  const facts = headline.flatMap(({ name, value }): Fact[] =>
    name === 'count' ? [] : [[inWords(name), listed(value)]],
  );
  return facts.length > 0 ? [{ type: 'headline', title: 'Overall', facts }] : [];
}

/** A table with no features, all of whose panels are the kind's own. */
export function tableOfPanels(kind: string, panels: (focus: Focus) => Panel[]): DashboardTable {
  return {
    kind,
    title: '',
    noun: 'feature',
    names: undefined,
    features: 0,
    columns: [],
    cells: [],
    values: [],
    panels,
  };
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

// A snapshot as a table. `summary`, `toPrometheus` and the dashboard's lists are all made from it.
import { isRowMajor, readTensor, sizeOf, toFloat64 } from '../tensor/index.js';
import type { SnapshotBase } from './snapshot.js';

/** `undefined` where a column does not apply to a row. Prometheus gets the numbers, and dates as Unix time. */
export type Cell = number | string | Date | undefined;

/** A 95 % confidence interval. */
export type Interval = readonly [low: number, high: number];

/** How a column is drawn over time: as a centre in its bands, or as a line of its own. */
export type Role = 'low' | 'innerLow' | 'centre' | 'innerHigh' | 'high' | 'std' | 'line';

/** A value that each row has. */
export interface Column {
  /** In camel case. It heads the column in `summary`, and names its JSON field and its Prometheus metric. */
  readonly name: string;
  /** One for each row. They may lie on the snapshot's own memory. */
  readonly values: ArrayLike<Cell>;
  /** What the dashboard calls it: by default the name, in words. */
  readonly heading?: string;
  /** With none, it is listed and not drawn. */
  readonly role?: Role;
  /** Left out of the dashboard, whose cards are narrow. */
  readonly isDetail?: boolean;
  /** For `summary`. It is a function, as the dashboard makes a table of every input. */
  interval?(row: number): Interval;
}

/** A value of the whole snapshot, such as an accuracy. */
export interface Headline {
  readonly name: string;
  readonly value: Cell;
  /** Whether the dashboard also charts it, and ranks runs by it, as a metric. */
  readonly isCharted?: boolean;
  interval?(): Interval;
}

/** What there is to tell of a snapshot: columns with a value for each row, headline values, or both. */
export interface SnapshotTable {
  /** What the values are, such as "Quantiles". */
  readonly title: string;
  /** What a row is, in the singular: "feature", "class", "category". */
  readonly noun: string;
  /** Of the rows: `[count]` for a list, `[0]` for none, and `[]` for the one row of a stream of numbers. */
  readonly shape: readonly number[];
  /** Of the rows, all different. Without them, a row goes by its index. */
  readonly names?: readonly string[];
  /** Whether the rows are the snapshot's features. Prometheus names the metrics of other rows by their noun. */
  readonly isByFeature?: boolean;
  /** Whether the rows that matter most come first, so that a list that is too long can be cut, and not left out. */
  readonly isRanked?: boolean;
  readonly columns: readonly Column[];
  readonly headline?: readonly Headline[];
  /** More fields for `summary --json`, which are no table, such as a matrix. */
  readonly details?: Readonly<Record<string, unknown>>;
}

/** The row-major values of a snapshot's number or tensor, on its own memory where they lie that way. */
export function valuesOf(field: unknown): Float64Array {
  const view = readTensor(field);
  if (!(view.data instanceof Float64Array && isRowMajor(view))) return toFloat64(view);
  return view.data.subarray(view.offset, view.offset + sizeOf(view.shape));
}

/** A row for each feature. `field` is any of the snapshot's that has a value for each. */
export function featureRows(
  { featureNames }: Pick<SnapshotBase, 'featureNames'>,
  field: unknown,
): Pick<SnapshotTable, 'noun' | 'shape' | 'names' | 'isByFeature'> {
  return { noun: 'feature', shape: readTensor(field).shape, names: featureNames, isByFeature: true };
}

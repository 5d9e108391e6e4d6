import type { Categories, ColumnType, QuantileSource } from '../../statistics/index.js';
import type { DriftCause, Judgement, ShareChange } from '../verdict.js';

/** What one side tells of a column. It has what its kind knows. */
export interface ColumnFacts {
  /** `'vector'` is the mean vector of a covariance. A column with no values has no type. */
  readonly type: ColumnType | 'vector' | undefined;
  /** The share of the rows that have no value, or none that is finite. */
  readonly missing?: number;
  readonly mean?: number;
  readonly std?: number;
  readonly p10?: number;
  readonly p50?: number;
  readonly p90?: number;
  readonly distinct?: number;
  readonly earliest?: Date;
  readonly latest?: Date;
  /** The values themselves, for charts. An identifier has neither. */
  readonly numbers?: { readonly of: QuantileSource; readonly feature: number };
  readonly categories?: Categories;
}

/** A column that both sides have. */
export interface ColumnChange {
  readonly name: string;
  /** The newer side's, or the older side's if the newer has no values. */
  readonly type: ColumnFacts['type'];
  readonly drifted: boolean;
  /** Where it has drifted. */
  readonly cause: DriftCause | 'type' | undefined;
  /** As the `scores` of a `Drift`, and 1 for a change of type. NaN, as `pValue` is, where nothing can be judged. */
  readonly distance: number;
  readonly pValue: number;
  readonly before: ColumnFacts;
  readonly after: ColumnFacts;
  /** Of categories or a few values: up to three that rose or fell, the largest change first. */
  readonly shares: readonly ShareChange[];
}

/** What has changed between two whole tables. */
export interface TableChange {
  /** Whether any column has drifted, come or gone. */
  readonly drifted: boolean;
  readonly added: string[];
  readonly removed: string[];
  /** Those that have drifted come first, and then the largest change. */
  readonly columns: ColumnChange[];
}

/** What a kind finds in a column that both sides have. */
export interface ColumnPair extends Pick<ColumnChange, 'name' | 'before' | 'after'> {
  readonly judgement: Judgement | 'type';
}

/** What a kind finds in two snapshots. */
export interface Pairing extends Pick<TableChange, 'added' | 'removed'> {
  readonly pairs: ColumnPair[];
}

import type { SnapshotBase } from '../../core/engine/index.js';
import type { Categories, CategoriesOption } from '../categories/index.js';
import type { BinsOption, Distribution } from '../distribution/index.js';
import type { Moments } from '../moments/index.js';

/** What a row may hold under a name. `null`, `undefined`, NaN, an invalid `Date` and an absent key are missing. */
export type TableCell = string | number | boolean | bigint | Date | null | undefined;

/** What a column holds. Only numbers and categories become features. */
export type ColumnType = 'number' | 'category' | 'date' | 'identifier';

type ColumnOf<Type> = {
  readonly type: Type;
  /** The weight of the rows that have no value here. */
  readonly missing: number;
};

/** What only some types hold is `undefined` in the others, so `column.moments?.mean` needs no test of `type`. */
type OrAbsent<Column> = Column extends unknown
  ? Column & { readonly [Field in Exclude<FieldsOfSome, keyof Column>]?: undefined }
  : never;

type FieldsOfSome = keyof NumberColumn | keyof CategoryColumn | keyof DateColumn | keyof IdentifierColumn;

export type NumberColumn = ColumnOf<'number'> & {
  /** Of the values that are present, as `distribution` is. */
  readonly moments: Moments<number>;
  readonly distribution: Distribution<number>;
};

export type CategoryColumn = ColumnOf<'category'> & {
  /** Of the values that are present, so its own `missing` is 0. */
  readonly categories: Categories;
};

export type DateColumn = ColumnOf<'date'> & {
  /** A window forgets it, and decay does not. */
  readonly earliest: Date;
  readonly latest: Date;
};

export type IdentifierColumn = ColumnOf<'identifier'> & {
  /** Within 5 % past `maxCategories`. */
  readonly distinct: number;
};

/** One column of a profile. Its `type` tells what it holds, and is `undefined` while all its values are missing. */
export type ProfileColumn = OrAbsent<
  NumberColumn | CategoryColumn | DateColumn | IdentifierColumn | ColumnOf<undefined>
>;

/** A description of every column of a table. Its `count` is the weight of the rows. */
export interface Profile extends SnapshotBase {
  readonly kind: 'profile';
  /** By name, in the order in which they first came, except that names like `2024` lead, as in any object. */
  readonly columns: Readonly<Record<string, ProfileColumn>>;
  readonly maxCategories: number;
  readonly maxBins: number;
  /** Private: what merging and resuming need. */
  readonly exact: unknown;
}

/** The options that only profiles have. */
export interface ProfileOptions extends CategoriesOption, BinsOption {
  /** The types of some columns, in place of those that their values tell, as in `{zip: 'category'}`. */
  readonly types?: Readonly<Record<string, ColumnType | undefined>>;
}

import { oneOf, type Rules } from '../../../core/checks/index.js';
import { someColumnTypes, type ColumnType } from '../../../statistics/index.js';
import { tableRules, type TableOptions } from '../options.js';
import type { DateOrder } from './date-value.js';

/** How to read a table as rows. Each is found from the content; set one where a message asks for it. */
export interface RowOptions extends TableOptions {
  /** The types of some columns, as in `{zip: 'category'}`. A category is kept as it is written, also `NA`. */
  readonly types?: Readonly<Record<string, ColumnType | undefined>>;
  /** What `01/02/2024` is, where no date in its column tells. */
  readonly dates?: DateOrder;
}

export const rowRules = (): Rules<RowOptions> => ({
  ...tableRules,
  types: someColumnTypes,
  dates: oneOf('day-first', 'month-first'),
});

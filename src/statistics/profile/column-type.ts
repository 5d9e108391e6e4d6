// How a column's type follows from its values. Nothing here depends on their order, or on how they were split.
import { isObject, oneOf, type Rule } from '../../core/checks/index.js';
import type { ColumnType } from './types.js';

/** What a column is summed up as. Whether it is an identifier shows only later, and more rows may change that. */
export type Content = Exclude<ColumnType, 'identifier'>;

export const aColumnType: Rule = /* @__PURE__ */ oneOf('number', 'category', 'date', 'identifier');

export const someColumnTypes: Rule = {
  expected: "a record of 'number', 'category', 'date' or 'identifier' by column",
  hasType: isObject,
  inRange: (types: object) =>
    Object.values(types).every((type) => type === undefined || aColumnType.inRange!(type as never)),
};

export const contentOf = (type: ColumnType): Content => (type === 'identifier' ? 'category' : type);

/** As `id`, `user_id`, `userId`, `PassengerID` or `id_customer`, but not `paid` or `GRID`. */
export const isNamedAsId = (name: string): boolean =>
  /(^|[^\p{L}])(id|uuid|uid)($|[^\p{L}])/iu.test(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));

/** In fewer rows, ordinary categories may all differ by chance. */
const FEWEST_IDENTIFIERS = 20;
/** It leaves room for a few duplicates, and for the error of the distinct count. */
const DISTINCT_SHARE = 0.9;

export const hardlyRepeats = (distinct: number, cells: number): boolean =>
  distinct >= FEWEST_IDENTIFIERS && distinct >= DISTINCT_SHARE * cells;

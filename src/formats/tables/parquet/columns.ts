// Which of a Parquet file's fields are numbers, and the columns that they give.
import { parquetSchema, type FileMetaData, type SchemaTree } from 'hyparquet';
import { formatError } from '../../../core/checks/index.js';
import { listNames } from '../../list-names.js';
import { findColumns } from '../find-columns.js';

/** A field of numbers, or one `item` of a field of lists of this `length`. */
export interface Column {
  readonly name: string;
  readonly field: string;
  readonly item?: number;
  readonly length?: number;
}

const PANDAS_INDEX = /^__index_level_\d+__$/;

function holdsNumbers({ element, children }: SchemaTree): boolean {
  const meaning = element.logical_type?.type ?? element.converted_type;
  if (children.length > 0) return false;
  // Dates and times are stored as integers too.
  if (meaning !== undefined) return /^(U?INT|DECIMAL|FLOAT16)/.test(meaning);
  return ['BOOLEAN', 'INT32', 'INT64', 'FLOAT', 'DOUBLE'].includes(element.type ?? '');
}

function holdsLists({ element, children: [repeated] }: SchemaTree): boolean {
  const isList = (element.logical_type?.type ?? element.converted_type) === 'LIST';
  return isList && repeated?.children.length === 1 && holdsNumbers(repeated.children[0]);
}

export function numericFields(metadata: FileMetaData): { numeric: string[]; others: string[] } {
  const fields = parquetSchema(metadata).children.filter(({ element }) => !PANDAS_INDEX.test(element.name));
  const namesOf = (isNumeric: boolean): string[] =>
    fields
      .filter((field) => (holdsNumbers(field) || holdsLists(field)) === isNumeric)
      .map(({ element }) => element.name);
  return { numeric: namesOf(true), others: namesOf(false) };
}

/** None for lists whose lengths differ. */
function columnsOf(field: string, cells: ArrayLike<unknown>): Column[] {
  let length: number | undefined;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (cell === null || cell === undefined) continue;
    if (typeof cell !== 'object') break;
    length ??= (cell as ArrayLike<unknown>).length;
    if ((cell as ArrayLike<unknown>).length !== length) return [];
  }
  if (length === undefined) return [{ name: field, field }];
  return Array.from({ length }, (_, item) => ({ name: `${field}[${item}]`, field, item, length }));
}

/** By the first row group. The name of a list stands for all of its items. */
export function chooseColumns(
  fields: ReadonlyMap<string, ArrayLike<unknown>>,
  wanted: readonly string[] | undefined,
  unread: readonly string[],
): { columns: Column[]; ignored: string[] } {
  const all = [...fields].flatMap(([field, cells]) => columnsOf(field, cells));
  const names = all.map(({ name }) => name);
  const unused = [...fields.keys(), ...unread].filter((field) => !all.some((column) => column.field === field));
  const pick = (name: string): Column[] => {
    const items = all.filter(({ field }) => field === name);
    if (items.length > 0) return items;
    const [place] = findColumns([name], [...names, ...unused]);
    if (place < all.length) return [all[place]];
    throw formatError(
      `expected numbers or lists of one length in the column ${listNames([name])}, got other values; leave it out`,
    );
  };
  const columns = wanted?.flatMap(pick) ?? all;
  const used = new Set(columns.map(({ field }) => field));
  const ignored = [...fields.keys(), ...unread].filter((field) => !used.has(field));
  if (columns.length === 0)
    throw formatError(`expected a table with numbers, got only the columns ${listNames(ignored)}`);
  return { columns, ignored };
}

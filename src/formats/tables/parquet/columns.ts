// What each of a Parquet file's fields holds, and the columns of numbers that they give.
import { parquetSchema, type FileMetaData, type SchemaTree } from 'hyparquet';
import { describe, formatError, isObject, listNames } from '../../../core/checks/index.js';
import { tryJson } from '../../text/index.js';
import { findColumns } from '../find-columns.js';

export interface Field {
  readonly name: string;
  /** In the words of a message: `'numbers'`, `'text'`, `'dates'`, `'categories'`, `'structs'` and so on. */
  readonly holds: string;
  /** Whether its cells are numbers or lists of them, as those of an index or of categories may be. */
  readonly isNumeric: boolean;
  /** For lists of numbers, once it is known. It is 0 where their lengths differ. */
  readonly length?: number;
}

/** A field of numbers, or one `item` of a field of lists. */
export interface Column {
  readonly name: string;
  readonly field: Field;
  readonly item?: number;
}

export const LISTS = 'lists of numbers';
const UNNAMED_INDEX = /^__index_level_\d+__$/;

/** By the logical type, or else the physical one. Dates and times are stored as integers too. */
const CONTENTS: readonly (readonly [RegExp, string])[] = [
  [/^(TIMESTAMP|INT96)/, 'timestamps'],
  [/^DATE/, 'dates'],
  [/^TIME/, 'times of day'],
  [/^INTERVAL/, 'durations'],
  [/^(U?INT|DECIMAL|FLOAT|DOUBLE|BOOLEAN)/, 'numbers'],
  [/^(STRING|UTF8|ENUM|JSON|UUID)/, 'text'],
  [/^MAP/, 'maps'],
  [/^(NULL|UNKNOWN)/, 'only nulls'],
];

function contentsOf({ element, children }: SchemaTree): string {
  const type = element.logical_type?.type ?? element.converted_type ?? element.type ?? '';
  if (type === 'LIST') {
    const items = children[0]?.children ?? [];
    return items.length === 1 ? `lists of ${contentsOf(items[0])}` : 'lists';
  }
  return CONTENTS.find(([pattern]) => pattern.test(type))?.[1] ?? (children.length > 0 ? 'structs' : 'bytes');
}

/** What pandas notes in the footer of the columns that are stored as numbers, and are none. */
function pandasContents({ key_value_metadata: notes }: FileMetaData): Map<unknown, string> {
  const note = tryJson(notes?.find(({ key }) => key === 'pandas')?.value ?? '');
  const listOf = (key: string): unknown[] => (isObject(note) && Array.isArray(note[key]) ? note[key] : []);
  const contents = new Map<unknown, string>();
  for (const { field_name: name, pandas_type: type, numpy_type: dtype } of listOf('columns').filter(isObject)) {
    if (type === 'categorical') contents.set(name, 'categories');
    else if (/^timedelta/.test(String(dtype))) contents.set(name, 'durations');
    else if (/^period/.test(String(dtype))) contents.set(name, 'periods');
  }
  for (const name of listOf('index_columns')) contents.set(name, "the data frame's index");
  return contents;
}

export function fieldsOf(metadata: FileMetaData): Field[] {
  const noted = pandasContents(metadata);
  const trees = parquetSchema(metadata).children.filter(({ element }) => !UNNAMED_INDEX.test(element.name));
  return trees.map((tree) => {
    const { name } = tree.element;
    const stored = contentsOf(tree);
    const holds = stored === 'numbers' ? (noted.get(name) ?? stored) : stored;
    return { name, holds, isNumeric: stored === 'numbers' || stored === LISTS };
  });
}

export const isFeature = ({ holds }: Field): boolean => holds === 'numbers' || holds === LISTS;

function columnsOf(field: Field): Column[] {
  const { name, holds, isNumeric, length = 0 } = field;
  if (holds === LISTS) return Array.from({ length }, (_, item) => ({ name: `${name}[${item}]`, field, item }));
  return isNumeric ? [{ name, field }] : [];
}

const describeContents = ({ holds, length }: Field): string =>
  holds === LISTS && !length ? 'lists that are empty or differ in length' : holds;

/** The wanted columns, or else the features. The name of a list stands for all of its items. */
export function chooseColumns(
  fields: readonly Field[],
  wanted: readonly string[] | undefined,
): { columns: Column[]; ignored: Map<string, string> } {
  const choices = [...fields, ...fields.filter(({ holds }) => holds === LISTS).flatMap(columnsOf)];
  function pick(place: number): Column[] {
    const choice = choices[place];
    if ('field' in choice) return [choice];
    const columns = columnsOf(choice);
    if (columns.length > 0) return columns;
    const got = describeContents(choice);
    throw formatError(`expected numbers in the column ${describe(choice.name)}, got ${got}; leave it out`);
  }
  const names = choices.map(({ name }) => name);
  const columns = wanted ? findColumns(wanted, names).flatMap(pick) : fields.filter(isFeature).flatMap(columnsOf);
  if (columns.length === 0)
    throw formatError(`expected a table with numbers, got only the columns ${listNames(names)}`);
  const used = new Set(columns.map(({ field }) => field));
  const unused = fields.filter((field) => !used.has(field));
  return { columns, ignored: new Map(unused.map((field) => [field.name, describeContents(field)])) };
}

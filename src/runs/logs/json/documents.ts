// A JSON document is one object that holds a whole log, in columns or in lists of rows.
import { isObject } from '../../../core/checks/index.js';
import { cellValue, namesPosition } from '../../../formats/tables/index.js';
import { fromJson } from '../../../formats/text/index.js';
import { isMetricName } from '../../metric-names.js';
import { toMilliseconds } from '../log-format.js';

const DEEPEST_NESTING = 4;
const INDEX_KEY = /^(?:(?:epoch|step|iter|iteration)[ _-]?)?(\d{1,15})$/i;
const SETTINGS = /^(config|cfg|params|hparams|hyperparameters|args|settings|meta|metadata|schema)$/i;

/** One row of a log in JSON, whatever the layout that it came in. */
export interface JsonRow {
  readonly fields: Record<string, unknown>;
  /** Its step, if no field names one. By default, its place among the rows. */
  readonly index?: number;
  /** In ms since 1970. */
  readonly time?: number;
}

/** In seconds since 1970: the years 2001 to 2286. */
const isWallTime = (value: unknown): boolean => typeof value === 'number' && value >= 1e9 && value < 1e10;

/** TensorBoard's download is a list of these: the wall time, the step and the value. */
const isTimedPoint = (item: unknown): item is [number, number, unknown] =>
  Array.isArray(item) && item.length === 3 && isWallTime(item[0]) && Number.isInteger(item[1]);

/** A row that is a list. Without `names`, its cells go by number, as in a table with no header. */
export function rowOfList(cells: readonly unknown[], names: readonly string[] | undefined): JsonRow {
  if (!names && isTimedPoint(cells))
    return { fields: { Step: cells[1], Value: cells[2] }, time: toMilliseconds(cells[0]) };
  return { fields: Object.fromEntries(cells.map((cell, at) => [names?.[at] ?? String(at), cell])) };
}

type NamedNumber = readonly [name: string, value: number];

/** The rows of a log that one object holds. */
export interface JsonDocument {
  readonly rows: readonly JsonRow[];
  /** False if it could also be one row of JSON Lines, which it is where more follow. */
  readonly isCertain: boolean;
  /** Whether its values come with their steps, as Sacred's do. */
  readonly hasSteps?: boolean;
  /** The numbers beside its lists, by name: final results and settings. */
  readonly numbers: readonly NamedNumber[];
}

/** Values by their index, which is their step unless a column of the same length beside them names that. */
interface Column {
  readonly parent: readonly string[];
  readonly key: string;
  readonly values: ReadonlyMap<number, unknown>;
}

/** What an object holds, at any depth. */
interface Contents {
  readonly columns: Column[];
  readonly lists: { readonly key: string; readonly rows: JsonRow[] }[];
  readonly numbers: NamedNumber[];
  hasIndexKeys: boolean;
  hasSteps?: boolean;
}

/** The log that an object holds, or `undefined` if it is more like one row. */
export function readDocument(record: Record<string, unknown>): JsonDocument | undefined {
  const known = catBoostRows(record) ?? splitFrameRows(record);
  if (known) return { rows: known, isCertain: true, numbers: [] };
  const contents: Contents = { columns: [], lists: [], numbers: [], hasIndexKeys: false };
  gather(record, [], contents);
  const { columns, lists, numbers, hasIndexKeys, hasSteps } = contents;
  if (lists.length === 0 && !columns.some(({ values }) => [...values.values()].some(spellsNumber))) return undefined;
  if (numbers.length > 0) {
    const names = [...columns.map(({ key }) => key), ...lists.flatMap(({ rows }) => Object.keys(rows[0].fields))];
    const beside = numbers.map(([name]) => name);
    const isRow = namesPosition(beside) && beside.some(isMetricName);
    if (isRow || !(namesPosition(names) || names.some(isMetricName))) return undefined;
  }
  // Lists side by side, such as "train" and "val", are phases.
  const listed = lists.flatMap(({ key, rows }) =>
    lists.length > 1 ? rows.map((row) => ({ ...row, fields: { phase: key, ...row.fields } })) : rows,
  );
  const rows = [...rowsOfColumns(columns), ...listed];
  return { rows, isCertain: numbers.length === 0 && !hasIndexKeys, hasSteps, numbers };
}

const isNumber = (value: unknown): boolean => typeof fromJson(value) === 'number';
const spellsNumber = (value: unknown): boolean =>
  typeof value === 'string' ? cellValue(value, '.') !== undefined : typeof value === 'number';
const isCell = (value: unknown): boolean => typeof value !== 'object' || value === null;

/** In `catboost_training.json` each data set has a list of values in each row, and `meta` has their names. */
function catBoostRows({ meta, iterations }: Record<string, unknown>): JsonRow[] | undefined {
  if (!isObject(meta) || !Array.isArray(iterations) || !iterations.every(isObject)) return undefined;

  function fieldsOf([set, values]: [string, unknown]): [string, unknown][] {
    if (!Array.isArray(values)) return [[set, values]];
    if (values.length === 1) return [[set, values[0]]];
    const metrics = (meta as Record<string, unknown>)[set.startsWith('learn') ? 'learn_metrics' : 'test_metrics'];
    return values.map((value, at) => {
      const metric: unknown = Array.isArray(metrics) ? metrics[at] : undefined;
      return [`${set}/${isObject(metric) && typeof metric.name === 'string' ? metric.name : at}`, value];
    });
  }

  return iterations.map((row) => ({ fields: Object.fromEntries(Object.entries(row).flatMap(fieldsOf)) }));
}

/** What pandas writes with `orient="split"`, and Weights & Biases for a table. */
function splitFrameRows({ columns, data }: Record<string, unknown>): JsonRow[] | undefined {
  if (!Array.isArray(columns) || !Array.isArray(data) || !data.every(Array.isArray)) return undefined;
  const names = columns.map(String);
  return data.map((cells) => rowOfList(cells, names));
}

function gather(value: unknown, path: readonly string[], contents: Contents): void {
  const place = { parent: path.slice(0, -1), key: path.at(-1) ?? '' };
  const indexed = byIndex(value);
  if (indexed) {
    const items = [...indexed.values()];
    contents.hasIndexKeys ||= !Array.isArray(value);
    if (items.every(isCell) && path.length > 0) {
      contents.columns.push({ ...place, values: indexed });
    } else if (items.every(isObject)) {
      const rows = [...indexed].map(([index, fields]) => ({ index, fields: fields as Record<string, unknown> }));
      contents.lists.push({ key: place.key, rows });
    } else if (items.every(isTimedPoint) || (isMetricName(place.key) && items.every(isPoint))) {
      contents.columns.push({ ...place, values: new Map(items.map((point) => point.slice(-2) as [number, unknown])) });
    }
  } else if (isObject(value) && path.length < DEEPEST_NESTING) {
    const points = sacredPoints(value);
    contents.hasSteps ||= points !== undefined;
    if (points && path.length > 0) contents.columns.push({ ...place, values: points });
    else for (const key of Object.keys(value)) gather(fieldOf(value, key), [...path, key], contents);
  } else if (isNumber(value)) {
    contents.numbers.push([path.join('/'), Number(value)]);
  }
}

/** Settings are no part of a log. PyMARL keeps the steps of `loss` in a list `loss_T`. */
function fieldOf(record: Record<string, unknown>, key: string): unknown {
  if (SETTINGS.test(key) || (key.endsWith('_T') && Array.isArray(record[key.slice(0, -'_T'.length)]))) return undefined;
  return Array.isArray(record[`${key}_T`]) ? { steps: record[`${key}_T`], values: record[key] } : record[key];
}

const isPoint = (item: unknown): item is unknown[] =>
  Array.isArray(item) && item.length === 2 && Number.isInteger(item[0]);

/** The items of a list, or of an object whose keys all count, as pandas' `0` and a script's `epoch_1` do. */
function byIndex(value: unknown): Map<number, unknown> | undefined {
  // An array of one element is how NumPy and PyTorch often hand over a number.
  const unwrap = (item: unknown): unknown => (Array.isArray(item) && item.length === 1 ? item[0] : item);
  if (Array.isArray(value)) return value.length > 0 ? new Map(value.map(unwrap).entries()) : undefined;
  const fields = isObject(value) ? Object.entries(value) : [];
  if (fields.length === 0 || !fields.every(([key]) => INDEX_KEY.test(key))) return undefined;
  return new Map(fields.map(([key, field]) => [Number(INDEX_KEY.exec(key)![1]), field]));
}

/** Sacred keeps the steps and the values of each metric in lists of their own. */
function sacredPoints({ steps, values }: Record<string, unknown>): Map<number, unknown> | undefined {
  if (!Array.isArray(steps) || !Array.isArray(values) || !steps.every(Number.isFinite)) return undefined;
  // It wraps a number of NumPy's in an object that names its type.
  const unwrap = (item: unknown): unknown => (isObject(item) ? item.value : item);
  return new Map(steps.map((step: number, at) => [step, unwrap(values[at])]));
}

const isPosition = ({ key }: Column): boolean => namesPosition([key]);

function rowsOfColumns(columns: readonly Column[]): JsonRow[] {
  // A wrapper around all of them, such as "history", is no part of their names.
  const wrappers = new Set(columns.filter((column) => !isPosition(column)).map(({ parent }) => parent[0]));
  const namedFrom = wrappers.size === 1 ? 1 : 0;
  const siblingsOf = ({ parent, values }: Column): string => JSON.stringify([parent, values.size]);
  const positioned = new Set(columns.filter(isPosition).map(siblingsOf));
  const tables = new Map<string, Map<number, [string, unknown][]>>();
  for (const column of columns) {
    const name = isPosition(column) ? column.key : [...column.parent.slice(namedFrom), column.key].join('/');
    const owner = [siblingsOf(column), siblingsOf({ ...column, parent: [] })].find((key) => positioned.has(key)) ?? '';
    if (!tables.has(owner)) tables.set(owner, new Map());
    const table = tables.get(owner)!;
    for (const [index, value] of column.values) {
      if (!table.has(index)) table.set(index, []);
      table.get(index)!.push([name, value]);
    }
  }
  return [...tables.values()].flatMap((table) =>
    [...table].sort(([a], [b]) => a - b).map(([index, fields]) => ({ index, fields: Object.fromEntries(fields) })),
  );
}

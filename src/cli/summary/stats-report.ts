// What `summary` prints of a file of statistics, from the columns of their kinds.
import { mapFields } from '../../core/checks/index.js';
import {
  snapshotsIn,
  valuesOf,
  type Cell,
  type Column,
  type Headline,
  type Interval,
  type KeyedSnapshot,
  type SnapshotTable,
} from '../../core/engine/index.js';
import { isTensor, readTensor, shapeText, sizeOf } from '../../core/tensor/index.js';
import { columnsWithIntervals, type AnySnapshot, type AnyStats } from '../../statistics/index.js';
import { printable } from '../messages.js';
import { counted, onAxes } from '../wording.js';
import { classJson, classTables } from './class-report.js';
import { extraColumns } from './stats-extras.js';
import { jsonText, numberText, textTable, type TableRow } from './text-table.js';

const ROWS_SHOWN = 50;

// What has been read from a file is of a known kind.
const keyed = (stats: AnyStats): KeyedSnapshot<AnySnapshot>[] => snapshotsIn(stats) as KeyedSnapshot<AnySnapshot>[];

const cellText = (cell: Cell): string | number => (cell instanceof Date ? cell.toISOString() : (cell ?? ''));
const intervalText = (interval: Interval): string => interval.map(numberText).join(' to ');

/** A heading and a row for each feature. The snapshots of plain numbers in a record share one table. */
export function statsTable(stats: AnyStats): string {
  const snapshots = keyed(stats);
  if (snapshots.length === 0) return 'no statistics\n';
  const sections = new Map<string, TableRow[][]>();
  for (const [key, snapshot] of snapshots) {
    const { kind, count, skipped } = snapshot;
    const table = columnsWithIntervals(snapshot);
    const tables = kind === 'classification' ? classTables(snapshot, table) : [rowsOf(snapshot, table)];
    if (key !== undefined && table.shape.length === 0 && table.headline === undefined) {
      const [shared] = sections.get(kind) ?? [[]];
      shared.push({ key, count, ...tables[0][0], ...(skipped > 0 && { skipped }) });
      sections.set(kind, [shared]);
    } else {
      const filled = [...tables, headlineRows(table)].filter((rows) => rows.length > 0);
      sections.set(heading(key, snapshot, table), filled);
    }
  }
  return [...sections]
    .map(([title, tables]) => `${printable(title)}\n\n${tables.map((rows) => textTable(rows)).join('\n')}`)
    .join('\n');
}

function rowsOf(snapshot: AnySnapshot, { noun, shape, names, columns }: SnapshotTable): TableRow[] {
  const indexesOf = (row: number): number[] =>
    shape.map((length, axis) => Math.floor(row / sizeOf(shape.slice(axis + 1))) % length);
  const labelOf = (row: number): string => names?.[row] ?? indexesOf(row).join(',');
  const rows = [...Array(Math.min(sizeOf(shape), ROWS_SHOWN)).keys()];
  const shown = [...knownColumns(snapshot, columns), ...extraColumns(snapshot, rows, labelOf)].filter(({ values }) =>
    rows.some((row) => values[row] !== undefined),
  );
  return rows.map((row) => {
    const cells: Record<string, string | number> = shape.length > 0 || names ? { [noun]: labelOf(row) } : {};
    for (const { name, values, interval } of shown) {
      cells[name] = cellText(values[row]);
      if (interval && values[row] !== undefined) cells[`${name}, 95 % interval`] = intervalText(interval(row));
    }
    return cells;
  });
}

/** Files from other tools have no count, and NaN throughout for what they lack. Elsewhere a NaN is the news. */
function knownColumns({ count }: AnySnapshot, columns: readonly Column[]): readonly Column[] {
  if (!Number.isNaN(count)) return columns;
  const known = columns.filter(({ values }) => !Array.from(values).every(Number.isNaN));
  return known.length > 0 ? known : columns;
}

/** The heading has the count, and an average stands under its column. */
function headlineRows({ headline = [], columns }: SnapshotTable): TableRow[] {
  const told = ['count', ...columns.map(({ name }) => name)];
  return headline
    .filter(({ name, value, interval }) => value !== undefined && (interval !== undefined || !told.includes(name)))
    .map(metricRow);
}

export const metricRow = ({ name, value, interval }: Headline): TableRow => ({
  metric: name,
  value: cellText(value),
  ...(interval && { '95 % interval': intervalText(interval()) }),
});

function heading(
  key: string | undefined,
  { kind, count, skipped, featureAxis, origin }: AnySnapshot,
  { shape, isByFeature }: SnapshotTable,
): string {
  const isCut = sizeOf(shape) > ROWS_SHOWN && kind !== 'classification';
  const facts = [
    `${kind} of ${Number.isNaN(count) ? 'an unknown number of samples' : counted(count, 'sample')}`,
    isByFeature && shape.length > 0 && `features ${shapeText(shape)} ${onAxes(featureAxis)}`,
    skipped > 0 && `${counted(skipped, 'value')} skipped`,
    origin !== undefined && `origin ${origin}`,
    isCut && `the first ${ROWS_SHOWN} rows (--json has all)`,
  ];
  return (key === undefined ? '' : `${key}: `) + facts.filter(Boolean).join('; ');
}

export function statsJson(stats: AnyStats): string {
  const described = keyed(stats).map(([key, snapshot]) => [key, jsonOf(snapshot)]);
  const isOne = described.length === 1 && described[0][0] === undefined;
  return jsonText(isOne ? described[0][1] : Object.fromEntries(described));
}

function jsonOf(snapshot: AnySnapshot): Record<string, unknown> {
  const { kind, count, skipped, featureAxis, featureNames, origin } = snapshot;
  const table = columnsWithIntervals(snapshot);
  const { shape, isByFeature, headline } = table;
  const fields = kind === 'classification' ? classJson(snapshot, table) : { ...columnsJson(table), ...table.details };
  const metrics = headline && Object.fromEntries(headline.map(({ name, value }) => [name, value]));
  const common = { kind, count, skipped, featureAxis, featureNames, origin, shape: isByFeature ? shape : [] };
  return {
    ...common,
    metrics,
    ...(kind === 'custom' ? fields : mapFields(fields, toLists)),
    intervals: intervalsJson(table),
  };
}

/** `[low, high]` in place of each value that has an interval, as `evaluate --json` gives them. */
function intervalsJson({ shape, columns, headline = [] }: SnapshotTable): Record<string, unknown> | undefined {
  const intervals = [
    ...headline.flatMap(({ name, interval }) => (interval ? [[name, interval()]] : [])),
    ...columns.flatMap(({ name, values, interval }) => {
      if (interval === undefined) return [];
      const byRow = Array.from(values, (_, row) => interval(row));
      return [[name, nested(byRow, shape)]];
    }),
  ];
  return intervals.length > 0 ? Object.fromEntries(intervals) : undefined;
}

function columnsJson({ shape, names, isByFeature, columns }: SnapshotTable): Record<string, unknown> {
  const fields = columns.map(({ name, values }) => [
    name === 'count' ? 'counts' : name,
    nested(Array.from(values), shape),
  ]);
  return { ...(!isByFeature && { names }), ...Object.fromEntries(fields) };
}

function toLists(field: unknown): unknown {
  if (!isTensor(field) || Array.isArray(field)) return field;
  return nested(Array.from(valuesOf(field)), readTensor(field).shape);
}

function nested(values: readonly unknown[], [length, ...inner]: readonly number[]): unknown {
  if (length === undefined) return values[0];
  if (inner.length === 0) return values;
  const size = sizeOf(inner);
  return Array.from({ length }, (_, index) => nested(values.slice(index * size, (index + 1) * size), inner));
}

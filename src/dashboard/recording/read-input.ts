import {
  describe,
  isObject,
  keyPlace,
  locate,
  rangeError,
  setField,
  shapeError,
  typeError,
} from '../../core/checks/index.js';
import { isSnapshot } from '../../statistics/index.js';
import { isRecord, isTensor, readValue, shapeText, sizeOf } from '../../core/tensor/index.js';
import type { LogEntry, LoggedHistogram } from '../../runs/log-entry.js';
import { checkLayers, isLayers } from '../../training/layers/check-layers.js';
import { isDrift } from '../../drift/columns.js';
import type { DashboardTable } from '../statistics/dashboard-table.js';
import { tabulateDrift } from '../statistics/kinds/drift.js';
import { tabulateLoggedHistogram } from '../statistics/kinds/histogram.js';
import { tabulate } from '../statistics/tabulate.js';
import { areGroups, isMeanOfOne, percentilesOf } from './shared-charts.js';
import type { SharedChart } from './updates.js';

/** A snapshot, a drift or a logged histogram. */
export interface NamedStatistic {
  readonly name: string;
  readonly table: DashboardTable;
  readonly count?: number;
  readonly skipped?: number;
}

/** One input of a stream, in the one form that is recorded. */
export interface DashboardEntry extends LogEntry {
  readonly isIndexed: boolean;
  readonly statistics: NamedStatistic[];
  /** The names of the metrics that are alarms. */
  alarms?: string[];
  /** By the name of the metric. */
  shares?: Map<string, SharedChart>;
  hasGroups?: boolean;
}

const ADVICE = 'pick what to show with map()';
const ENTRY_KEYS = ['step', 'epoch', 'phase'];

const finiteOrNone = (value: unknown): number | undefined => (Number.isFinite(value) ? (value as number) : undefined);

function readNumber(field: unknown): number {
  if (typeof field !== 'boolean' && !isTensor(field)) {
    throw typeError(`expected a number or a snapshot, got ${describe(field)}; ${ADVICE}`);
  }
  const value = readValue(field);
  if (typeof value === 'number') return value;
  if (sizeOf(value.shape) === 1) return value.data[value.offset];
  const got = `a tensor of shape ${shapeText(value.shape)}`;
  throw shapeError(`expected a number or a snapshot, got ${got}; pipe it through scanMoments(), or ${ADVICE}`);
}

/** `prefix` goes before the names of the metrics that a statistic brings. */
function addField(entry: DashboardEntry, name: string, field: unknown, prefix: string): void {
  if (field === undefined || field === null) return;
  if (typeof field === 'number') return setField(entry.metrics, name, field);
  if (isDrift(field)) {
    entry.statistics.push({ name, table: tabulateDrift(field) });
    const alarm = `${prefix}drifted`;
    (entry.alarms ??= []).push(alarm);
    return setField(entry.metrics, alarm, Number(field.drifted));
  }
  if (isRecord(field) && areGroups(field)) return addGroups(entry, name, field, prefix);
  if (!isSnapshot(field)) return setField(entry.metrics, name, readNumber(field));
  if (field.kind === 'custom') {
    // A user's own statistic is shown as its value would be.
    if (isRecord(field.value)) addFields(entry, field.value, prefix);
    else addField(entry, name, field.value, prefix);
    return;
  }
  const table = tabulate(field);
  entry.statistics.push({ name, table, count: field.count, skipped: field.skipped });
  if (field.count === 0) return;
  for (const [key, value] of Object.entries(table.metrics ?? {})) setField(entry.metrics, prefix + key, value);
  if (!entry.isIndexed) return;
  for (const [label, value] of Object.entries(percentilesOf(field)))
    addShared(entry, prefix + label, value, { chart: name, label });
}

function addShared(entry: DashboardEntry, name: string, value: number, shares: SharedChart): void {
  setField(entry.metrics, name, value);
  (entry.shares ??= new Map()).set(name, shares);
}

/** Each number that a group brings is a line in the chart of that number, such as `latency p95`. */
function addGroups(entry: DashboardEntry, name: string, groups: Record<string, unknown>, prefix: string): void {
  entry.hasGroups = true;
  for (const [label, field] of Object.entries(groups)) {
    const own: DashboardEntry = {
      ...entry,
      isIndexed: true,
      metrics: {},
      shares: undefined,
      alarms: (entry.alarms ??= []),
    };
    const group = prefix + label;
    addFields(own, { [label]: field }, prefix);
    if (isMeanOfOne(field)) setField(own.metrics, `${group}/mean`, field.mean);
    for (const [metric, value] of Object.entries(own.metrics)) {
      addShared(entry, metric, value, { chart: `${name} ${metric.slice(group.length + 1)}`.trimEnd(), label });
    }
  }
}

function addFields(
  entry: DashboardEntry,
  record: Record<string, unknown>,
  prefix = '',
  except?: readonly string[],
): DashboardEntry {
  for (const key of Object.keys(record)) {
    if (except?.includes(key)) continue;
    const field = record[key];
    try {
      if (typeof field === 'number') setField(entry.metrics, prefix + key, field);
      else addField(entry, prefix + key, field, `${prefix}${key}/`);
    } catch (error) {
      throw locate(error, keyPlace(key));
    }
  }
  return entry;
}

function addHistograms({ statistics }: DashboardEntry, histograms: Record<string, unknown>): void {
  for (const [name, histogram] of Object.entries(histograms)) {
    const { edges, counts } = Object(histogram) as Partial<LoggedHistogram>;
    if (!Array.isArray(edges) || !Array.isArray(counts) || edges.length !== counts.length + 1) {
      const expected = 'expected a histogram with one more of edges than of counts';
      throw typeError(`${keyPlace(name)}: ${expected}, got ${describe(histogram)}; ${ADVICE}`);
    }
    statistics.push({ name, table: tabulateLoggedHistogram({ edges, counts }) });
  }
}

/** A bare number or snapshot takes the name of its stream, and an input with no step takes its index. */
export function readInput(input: unknown, index: number, stream: string): DashboardEntry {
  const isBare = !isRecord(input) || isSnapshot(input) || isDrift(input) || areGroups(input);
  if (isBare || typeof input.step !== 'number') {
    // As in `{...verdict, step}`.
    const step = isBare && isObject(input) ? finiteOrNone(input.step) : undefined;
    const entry: DashboardEntry = { step: step ?? index, isIndexed: step === undefined, metrics: {}, statistics: [] };
    if (isBare) addField(entry, stream, input, '');
    else addFields(entry, input);
    return entry;
  }
  const { step, epoch, phase, time, metrics, histograms, snapshots, layers } = input;
  if (!Number.isFinite(step)) throw rangeError(`expected a finite step, got ${step}`);
  const entry: DashboardEntry = {
    step,
    isIndexed: false,
    epoch: finiteOrNone(epoch),
    time: isObject(metrics) ? finiteOrNone(time) : undefined,
    phase: typeof phase === 'string' ? phase : undefined,
    metrics: {},
    statistics: [],
    layers: isLayers(layers) ? layers : undefined,
  };
  if (!isObject(metrics)) return addFields(entry, input, '', entry.layers ? [...ENTRY_KEYS, 'layers'] : ENTRY_KEYS);
  if (layers !== undefined) checkLayers(layers);
  if (isObject(histograms)) addHistograms(entry, histograms);
  // The numbers that they bring are among the metrics already.
  if (isObject(snapshots)) addFields({ ...entry, metrics: {} }, snapshots);
  return addFields(entry, metrics);
}

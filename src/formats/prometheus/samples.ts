// What Prometheus is told of a value. A snapshot of any kind gives a gauge for each of its columns.
import { describe, isObject, typeError } from '../../core/checks/index.js';
import { featureRows, isValue, valuesOf, type Cell, type SnapshotTable } from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import { driftColumns, isDrift } from '../../drift/columns.js';
import {
  columnsOf,
  flatQuantiles,
  isSnapshot,
  type AnySnapshot,
  type Distribution,
  type Histogram,
  type Quantiles,
} from '../../statistics/index.js';
import { numberText, type Labels, type Sample } from './exposition.js';

/** Each class or category is several series, which a vocabulary would make too many. */
const MOST_ROWS = 256;

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

type Rows = Pick<SnapshotTable, 'noun' | 'shape' | 'names' | 'isByFeature'>;

function labelsOf({ noun, shape, names, isByFeature }: Rows, row: number): Labels {
  if (shape.length === 0 && names === undefined) return [];
  return [[isByFeature ? 'feature' : noun, names?.[row] ?? String(row)]];
}

/** Text gives none. A count is `samples`, as Prometheus keeps `_count` for summaries and histograms. */
function gauge(name: string, labels: Labels, cell: Cell): Sample[] {
  if (cell instanceof Date) return gauge(`${name}_timestamp_seconds`, labels, cell.getTime() / 1000);
  if (typeof cell !== 'number') return [];
  const words = snakeCase(name).replace(/(?<=^|_)count$/, 'samples');
  const help = `The latest ${words.replaceAll('_', ' ') || 'value'}.`;
  return [{ family: words && `_${words}`, type: 'gauge', help, labels, value: cell }];
}

function gaugesOf(table: SnapshotTable, isWanted: (column: string) => boolean = () => true): Sample[] {
  const { noun, shape, isByFeature, isRanked, columns, headline = [] } = table;
  const ofWhole = headline.flatMap(({ name, value }) => gauge(name, [], value));
  const fits = isByFeature || sizeOf(shape) <= MOST_ROWS;
  const rows = [...Array(fits ? sizeOf(shape) : isRanked ? MOST_ROWS : 0).keys()];
  const prefix = isByFeature ? '' : `${noun}_`;
  const ofRows = columns
    .filter(({ name }) => isWanted(name))
    .flatMap(({ name, values }) => rows.map((row) => gauge(prefix + name, labelsOf(table, row), values[row])));
  return [...ofWhole, ...ofRows.flat()];
}

/** Prometheus takes a `_count` that falls for a restart, so a snapshot that forgets gives a gauge in its place. */
function countOf(snapshot: AnySnapshot, family: Omit<Sample, 'value'>, count: number): Sample[] {
  return snapshot.forgets ? gauge('count', family.labels, count) : [{ ...family, part: '_count', value: count }];
}

function summaryOf(snapshot: Quantiles | Distribution, shares: readonly number[]): Sample[] {
  const table = columnsOf(snapshot);
  const quantiles = flatQuantiles(snapshot, shares);
  const samples = Array.from(valuesOf(snapshot.counts), (count, feature) => {
    const labels = labelsOf(table, feature);
    const family = {
      family: '',
      type: 'summary',
      help: 'The quantiles of the samples that are kept.',
      labels,
    } as const;
    const ofShares = shares.map((share, place): Sample => {
      return { ...family, labels: [...labels, ['quantile', String(share)]], value: quantiles[place][feature] };
    });
    return [...ofShares, ...countOf(snapshot, family, count)];
  });
  return [...samples.flat(), ...gaugesOf(table, (column) => !/^(count|p\d+)$/.test(column))];
}

/** The greatest float64 under a finite value. */
function justBelow(value: number): number {
  if (value === 0) return -Number.MIN_VALUE;
  const float = Float64Array.of(value);
  new BigInt64Array(float.buffer)[0] += value > 0 ? -1n : 1n;
  return float[0];
}

function histogramOf(snapshot: Histogram): Sample[] {
  const { edges } = snapshot;
  const [counts, below, bins] = [snapshot.counts, snapshot.below, snapshot.bins].map(valuesOf);
  const rows = featureRows(snapshot, snapshot.counts);
  const help = 'The weight of the samples up to each bound.';
  // Buckets that can fall are no counters. This format has no type for them, and `histogram_quantile` needs none.
  const buckets = snapshot.forgets
    ? ({ family: '_bucket', type: 'untyped', help } as const)
    : ({ family: '', part: '_bucket', type: 'histogram', help } as const);
  const last = edges.length - 1;
  return Array.from(counts).flatMap((count, feature) => {
    const labels = labelsOf(rows, feature);
    const bucket = (bound: number, value: number): Sample => ({
      ...buckets,
      labels: [...labels, ['le', numberText(bound)]],
      value,
    });
    let cumulative = below[feature];
    const finite = edges.flatMap((edge, place) => {
      if (place > 0) cumulative += bins[feature * last + place - 1];
      if (!Number.isFinite(edge)) return [];
      // `le` includes its bound, but a value on any edge except the last is in the bin above.
      return bucket(place === last ? edge : justBelow(edge), Math.min(count, cumulative));
    });
    return [...finite, bucket(Infinity, count), ...countOf(snapshot, { ...buckets, labels }, count)];
  });
}

function customOf(value: unknown): Sample[] {
  if (value === undefined || typeof value === 'number') return gauge('', [], value);
  if (isObject(value) && Object.values(value).every((field) => typeof field === 'number')) {
    return Object.entries(value).flatMap(([name, field]) => gauge('', [['feature', name]], field as number));
  }
  throw typeError(
    `expected a custom value that is a number or a record of numbers, got ${describe(value)}; pass the numbers in it`,
  );
}

export function samplesOf(value: unknown, quantiles: readonly number[]): Sample[] {
  if (value === undefined || value === null) return [];
  if (isDrift(value)) return gaugesOf(driftColumns(value));
  if (isSnapshot(value)) {
    if (value.kind === 'quantiles' || value.kind === 'distribution') return summaryOf(value, quantiles);
    if (value.kind === 'histogram') return histogramOf(value);
    return value.kind === 'custom' ? customOf(value.value) : gaugesOf(columnsOf(value));
  }
  if (!isValue(value)) {
    throw typeError(`expected a number, a tensor or a snapshot, got ${describe(value)}; pick the numbers in it`);
  }
  const rows = featureRows({}, value);
  return Array.from(valuesOf(value)).flatMap((number, row) => gauge('', labelsOf(rows, row), number));
}

import { NUMBERS, sampleWeights, type SnapshotBase, type Statistic, type Summary } from '../../core/engine/index.js';
import { rowMajorView, type TensorBatch } from '../../core/tensor/index.js';
import { DEFAULT_MAX_CATEGORIES, type CategoryBatch } from '../categories/index.js';
import { DEFAULT_MAX_BINS } from '../distribution/index.js';
import type { ColumnCells } from './column-cells.js';
import { mapParts, partStatistics, type ColumnState, type PartName, type Parts, type PartSnapshots } from './parts.js';
import { checkColumnCount, rowReader, type RowBatch } from './reader.js';
import { assembleProfile, namedColumnsOf } from './snapshot.js';
import type { Profile, ProfileOptions } from './types.js';

type ColumnSummary = ColumnState<Parts<Summary>>;

export interface ProfileSummary extends Summary {
  /** One total, of the rows. */
  readonly counts: Float64Array;
  readonly columns: Map<string, ColumnSummary>;
}

const sumOf = (weights: Float64Array): number => weights.reduce((sum, weight) => sum + weight, 0);

/** A column that is new was missing in all the rows so far. */
function columnOf({ columns, counts }: ProfileSummary, name: string): ColumnSummary {
  let column = columns.get(name);
  if (column === undefined) {
    checkColumnCount(columns.size + 1);
    column = {
      content: undefined,
      declaredType: undefined,
      missing: counts[0],
      cells: 0,
      hasFractions: false,
      parts: {},
    };
    columns.set(name, column);
  }
  return column;
}

/** Ends an addition of rows of this weight, which lack all but these columns. */
function countRows(summary: ProfileSummary, weight: number, added: ReadonlyMap<string, unknown>): void {
  for (const [name, column] of summary.columns) if (!added.has(name)) column.missing += weight;
  summary.counts[0] += weight;
}

function adoptType(column: ColumnSummary, from: Pick<ColumnSummary, 'content' | 'declaredType'>): void {
  column.content ??= from.content;
  // Of parts that were told different types, the same one wins in any order.
  if (column.declaredType !== 'identifier') column.declaredType = from.declaredType ?? column.declaredType;
}

const signatureOf = ({ maxCategories, maxBins }: Pick<Profile, 'maxCategories' | 'maxBins'>): string =>
  `a profile with maxCategories ${maxCategories} and maxBins ${maxBins}`;

/** With `decays`, every value counts as weighted, even before the first step of decay. */
export function profileStatistic(
  { maxCategories = DEFAULT_MAX_CATEGORIES, maxBins = DEFAULT_MAX_BINS, types }: ProfileOptions = {},
  decays = false,
): Statistic<ProfileSummary, Profile, RowBatch> {
  const limits = { maxCategories, maxBins };
  const statistics = partStatistics(limits, decays);
  const partOf = ({ parts }: ColumnSummary, name: PartName): Summary => (parts[name] ??= statistics[name].empty(1));

  function addNumbers(column: ColumnSummary, name: PartName, batch: TensorBatch): void {
    const { data, shape } = batch.values;
    // Single rows take several times as long as a batch.
    const isPlain = shape[0] === 1 && batch.weights === undefined && Number.isFinite(data[0]);
    if (isPlain) statistics[name].addNumber!(partOf(column, name), data[0]);
    else statistics[name].add(partOf(column, name), batch);
  }

  function addCells(column: ColumnSummary, cells: ColumnCells, own: Float64Array | undefined, skip: boolean): void {
    const { content, length, categories } = cells;
    const weights = own && rowMajorView(own, [length]);
    adoptType(column, cells);
    column.cells += length;
    if (categories.length > 0) {
      const batch: CategoryBatch = { samples: categories, weights, mask: undefined };
      statistics.categories.add(partOf(column, 'categories'), batch);
    }
    if (content === 'category') return;

    const numbers = cells.numbers.subarray(0, length);
    const values = rowMajorView(numbers, [length]);
    const batch: TensorBatch = { values, featureAxes: [], features: 1, weights, mask: undefined, skipNonFinite: skip };
    addNumbers(column, 'moments', batch);
    if (content === 'number') addNumbers(column, 'distribution', batch);
    column.hasFractions ||= cells.mayBeId && !numbers.every(Number.isInteger);
  }

  function add(summary: ProfileSummary, batch: RowBatch): void {
    const rowWeights = sampleWeights(batch);
    const total = rowWeights === undefined ? batch.samples.length : sumOf(rowWeights);
    for (const [name, cells] of batch.columns) {
      const column = columnOf(summary, name);
      const weights = batch.weights && Float64Array.from(cells.rows, (row) => rowWeights![row]);
      column.missing += total - (weights === undefined ? cells.length : sumOf(weights));
      if (cells.length === 0) continue;
      const skipped = column.parts.moments?.skipped ?? 0;
      addCells(column, cells, weights, batch.context.nonFinite === 'skip');
      summary.skipped += (column.parts.moments?.skipped ?? 0) - skipped;
    }
    countRows(summary, total, batch.columns);
  }

  function merge(older: ProfileSummary, newer: ProfileSummary): void {
    for (const [name, added] of newer.columns) {
      const column = columnOf(older, name);
      adoptType(column, added);
      column.missing += added.missing;
      column.cells += added.cells;
      column.hasFractions ||= added.hasFractions;
      mapParts(added.parts, (part, partName) => statistics[partName].merge(partOf(column, partName), part));
    }
    countRows(older, newer.counts[0], newer.columns);
    older.skipped += newer.skipped;
  }

  function rebuild<Part>(
    { skipped, count }: { skipped: number; count: number },
    columns: Iterable<readonly [string, ColumnState<Parts<Part>>]>,
    toSummary: (part: Part, name: PartName) => Summary,
  ): ProfileSummary {
    const summary = { skipped, counts: Float64Array.of(count), columns: new Map<string, ColumnSummary>() };
    for (const [name, column] of columns) {
      summary.columns.set(name, { ...column, parts: mapParts(column.parts, toSummary) });
    }
    return summary;
  }

  return {
    kind: 'profile',
    signature: signatureOf(limits),
    signatureOf,
    shapeOf: () => [],
    columnTypesOf: (profile) =>
      new Map(namedColumnsOf(profile).flatMap(({ name, content }) => (content ? [[name, content]] : []))),
    empty: () => ({ skipped: 0, counts: new Float64Array(1), columns: new Map() }),
    copy: ({ skipped, counts, columns }) =>
      rebuild({ skipped, count: counts[0] }, columns, (part, name) => statistics[name].copy(part)),
    merge,

    snapshot({ skipped, counts, columns }) {
      const named = Array.from(columns, ([name, column]) => {
        const parts = mapParts(column.parts, (part, partName) => statistics[partName].snapshot(part, NUMBERS));
        return { ...column, name, parts: parts as PartSnapshots };
      });
      return assembleProfile(named, { count: counts[0], skipped, ...limits });
    },

    restore(profile) {
      const columns = namedColumnsOf(profile).map((column) => [column.name, column] as const);
      return rebuild<SnapshotBase>(profile, columns, (part, name) => statistics[name].restore(part));
    },

    reorder: (summary) => summary,
    reader: rowReader(types),
    add,
    counts: ({ counts }) => counts,

    scale({ counts, columns }, factors) {
      counts[0] *= factors[0];
      if (factors[0] === 0) columns.clear();
      for (const column of columns.values()) {
        column.missing *= factors[0];
        mapParts(column.parts, (part, name) => statistics[name].scale(part, factors));
      }
    },
  };
}

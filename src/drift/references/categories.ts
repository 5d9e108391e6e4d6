import { describe, getField, listNames, typeError, withinKey } from '../../core/checks/index.js';
import {
  checkKeysMatch,
  createLayout,
  NUMBERS,
  sampleWeights,
  weightsOf,
  withEffectiveCount,
  type Layout,
  type Reader,
  type Statistic,
  type Summarizer,
} from '../../core/engine/index.js';
import { isRecord } from '../../core/tensor/index.js';
import {
  categoryStatistic,
  DEFAULT_MAX_CATEGORIES,
  toCategory,
  type Categories,
  type CategoryBatch,
  type CategorySummary,
} from '../../statistics/index.js';
import { categorySharesOf, judgeCategories } from '../judge-categories.js';
import type { Reference, ReferenceKind } from './reference.js';

type Counting = Statistic<CategorySummary, Categories, CategoryBatch>;
/** For each column. One that an input lacks has none. */
type Batches = readonly (CategoryBatch | undefined)[];

/** The samples of one column. */
function singleReader({ reader }: Counting): Reader<Batches> {
  return {
    ...reader,
    checkFirstRecord(record) {
      const { expected } = reader.values!;
      throw typeError(`expected ${expected}, got ${describe(record)}; pick one with select, as row => row.city`);
    },
    read(...input) {
      const reading = reader.read(...input);
      return { ...reading, batch: [reading.batch] };
    },
    takeRows: ([batch], rows) => [reader.takeRows(batch!, rows)],
    splitRows: undefined,
  };
}

/** The samples of a record's fields. As in the scan, an absent field is passed over, and `null` is missing. */
function recordReader({ reader }: Counting, layout: Layout, names: readonly string[]): Reader<Batches> {
  const { expected, hasType } = reader.values!;
  return {
    read(record, weight, mask, context) {
      if (!isRecord(record) || !names.some((name) => name in record)) {
        throw typeError(`expected a record with some of ${listNames(names)}, got ${describe(record)}`);
      }
      checkKeysMatch('weight', weight, record);
      checkKeysMatch('mask', mask, record);
      const readings = names.map((name) =>
        withinKey(name, () => {
          const field = getField(record, name);
          if (field === undefined) return undefined;
          if (!hasType(field)) throw typeError(`expected ${expected}, got ${describe(field)}`);
          return reader.read(field, weightsOf(weight, name), weightsOf(mask, name), context);
        }),
      );
      const given = readings.filter((reading) => reading !== undefined);
      return {
        layout,
        batch: readings.map((reading) => reading?.batch),
        samples: Math.max(0, ...given.map(({ samples }) => samples)),
        rows: given.every(({ rows }) => rows === given[0].rows) ? given[0]?.rows : undefined,
      };
    },
    takeRows: (batches, rows) => batches.map((batch) => batch && reader.takeRows(batch, rows)),
  };
}

const sideBySide = (column: Counting, reader: Reader<Batches>): Summarizer<CategorySummary[], Batches> => ({
  reader,
  empty: (columns) => Array.from({ length: columns }, () => column.empty(1)),
  copy: (summaries) => summaries.map((summary) => column.copy(summary)),
  merge: (older, newer) => older.forEach((summary, at) => column.merge(summary, newer[at])),
  add: (summaries, batches) => batches.forEach((batch, at) => batch && column.add(summaries[at], batch)),
  counts: (summaries) => Float64Array.from(summaries, (summary) => column.counts(summary)[0]),
  scale: (summaries, factors) => summaries.forEach((summary, at) => column.scale(summary, factors.subarray(at))),
});

/** One snapshot, or with `names` those of a record. */
export function prepareCategories(
  references: readonly Categories[],
  names: readonly string[] | undefined,
  minDistance: number,
): Reference<CategorySummary[], Batches> {
  const limit = Math.max(DEFAULT_MAX_CATEGORIES, ...references.map(({ maxCategories }) => maxCategories));
  const column = withEffectiveCount(categoryStatistic(limit));
  const layout = names === undefined ? NUMBERS : { ...createLayout([names.length], [-1]), featureNames: names };
  const before = references.map((reference) => categorySharesOf(reference));
  return {
    layout,
    statistic: sideBySide(column, names === undefined ? singleReader(column) : recordReader(column, layout, names)),
    follow(dependence, batches) {
      batches.forEach((batch, feature) => {
        if (batch === undefined) return;
        const weights = sampleWeights(batch);
        for (let row = 0; row < batch.samples.length; row++) {
          if (weights?.[row] !== 0) dependence.addCategory(feature, toCategory(batch.samples[row]));
        }
      });
    },
    judge(window, dependence) {
      const present = window.map((summary) => column.snapshot(summary, NUMBERS));
      return {
        judgements: present.map((after, at) =>
          judgeCategories(before[at], categorySharesOf(after), minDistance, dependence.independenceOf(at)),
        ),
        sides: { columnOf: (feature) => [references[feature], present[feature]] },
      };
    },
  };
}

export const categoriesReference: ReferenceKind<Categories> = {
  options: ['minDistance'],
  prepare: (reference, { minDistance }) => prepareCategories([reference], undefined, minDistance),
};

import { describe, formatError, isObject, typeError } from '../../core/checks/index.js';
import {
  NUMBERS,
  storedField,
  storedWeights,
  type Kind,
  type Mergeable,
  type NamedMerge,
  type Reader,
  type Statistic,
  type Summarizer,
  type Summary,
} from '../../core/engine/index.js';
import { copyView, isTensor, isTypedArray, readTensor, takeRows, viewToNdarray } from '../../core/tensor/index.js';
import type { CustomSnapshot, CustomStatistic, StatisticDefinition } from './define.js';
import { flattenValue, rebuildValue } from './plain-data.js';
import { customColumns } from './columns.js';

/** A box for the user's summary, which is itself never changed. */
interface CustomSummary extends Summary {
  count: number;
  /** A user's summary has no identity element, so the empty box stands for one. */
  isEmpty: boolean;
  value: unknown;
}

interface CustomBatch {
  readonly input: unknown;
  readonly samples: number;
}

/** Goes by looks, as the user's `of` may take what is no tensor of numbers, such as a list of words. */
function shapeOf(input: unknown): { rows: number | undefined; hasRowsOfValues: boolean } {
  if (!isTensor(input)) return { rows: undefined, hasRowsOfValues: false };
  const { shape, dims } = ('ort_tensor' in input ? input.ort_tensor : input) as { shape?: unknown; dims?: unknown };
  const lengths = (shape ?? dims) as readonly number[] | undefined;
  if (lengths !== undefined) return { rows: lengths[0], hasRowsOfValues: lengths.length > 1 };
  const list = input as ArrayLike<unknown>;
  return { rows: list.length, hasRowsOfValues: isTensor(list[0]) };
}

const customReader: Reader<CustomBatch> = {
  read(input, _weight, _mask, { byRow }) {
    const { rows, hasRowsOfValues } = shapeOf(input);
    const samples = rows !== undefined && (byRow || hasRowsOfValues) ? rows : 1;
    return { layout: NUMBERS, batch: { input, samples }, samples, rows };
  },

  takeRows({ input }, rows) {
    const samples = rows.length;
    if (Array.isArray(input)) return { input: rows.map((row): unknown => input[row]), samples };
    const part = copyView(takeRows(readTensor(input), rows));
    return { input: ArrayBuffer.isView(input) ? part.data : viewToNdarray(part), samples };
  },
};

function mergeable(statistic: Pick<NamedMerge, 'merge'>): Mergeable<CustomSummary> {
  return {
    empty: () => ({ skipped: 0, count: 0, isEmpty: true, value: undefined }),
    copy: (summary) => ({ ...summary }),
    merge(older, newer) {
      if (newer.isEmpty) return;
      older.value = older.isEmpty ? newer.value : statistic.merge(older.value as never, newer.value as never);
      older.count += newer.count;
      older.isEmpty = false;
    },
  };
}

/** A summary that is never stored may be any object, even one with cycles, so this looks only a few levels deep. */
function holdsOnlyFinite(value: unknown, depth = 4): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null || depth === 0) return true;
  const items = (isTypedArray(value) ? value : Object.values(value)) as unknown[];
  return items.every((item) => holdsOnlyFinite(item, depth - 1));
}

export function customSummarizer(statistic: CustomStatistic<unknown, unknown>): Summarizer<CustomSummary, CustomBatch> {
  const algebra = mergeable(statistic);
  return {
    ...algebra,
    reader: customReader,
    add(summary, { input, samples }) {
      // Even a batch with no rows has a summary, which must count for something to be stored and merged.
      algebra.merge(summary, { skipped: 0, count: Math.max(1, samples), isEmpty: false, value: statistic.of(input) });
    },
    counts: ({ count }) => Float64Array.of(count),
    isFinite: ({ value }) => holdsOnlyFinite(value),
    scale(summary, [factor]) {
      if (factor === 0 && !holdsOnlyFinite(summary.value)) Object.assign(summary, { isEmpty: true, value: undefined });
      if (!summary.isEmpty) summary.value = statistic.scale!(summary.value, factor);
      summary.count *= factor;
    },
  };
}

const signatureOf = ({ name }: { name: string }): string => `the statistic ${JSON.stringify(name)}`;

export function customStatistic(
  definition: CustomStatistic<unknown, unknown> & { name: string },
): Statistic<CustomSummary, CustomSnapshot, CustomBatch> {
  const { name } = definition;
  return {
    ...customSummarizer(definition),
    kind: 'custom',
    signature: signatureOf(definition),
    signatureOf,
    shapeOf: () => [],
    snapshot: ({ count, value }, { featureAxis }) => ({
      kind: 'custom',
      name,
      value,
      count,
      effectiveCount: count,
      skipped: 0,
      featureAxis,
    }),
    restore: ({ count, value }) => ({ skipped: 0, count, isEmpty: false, value }),
    reorder: (summary) => summary,
  };
}

export const customKind: Kind<CustomSnapshot> = {
  name: 'custom',
  columns: customColumns,

  statisticOf({ name }, definitions) {
    const definition = definitions?.find((one) => one.name === name);
    if (definition !== undefined) return customStatistic(definition as StatisticDefinition<unknown, unknown>);
    // Storing needs only its shape.
    if (definitions === undefined) return customStatistic({ name, of: (input) => input, merge: (older) => older });
    throw typeError(
      `expected the definition of the statistic ${describe(name)}, got none; ` +
        'merge its snapshots in code, with mergeStats({statistics: [definition]}) or combineStats(a, b, {statistics})',
    );
  },

  pack: ({ count, value }) => ({ count: Float64Array.of(count), numbers: flattenValue(value).numbers }),
  detailsOf: ({ name, value }) => ({ name, outline: flattenValue(value).outline }),

  unpack(fields, { featureAxis }, skipped, details) {
    if (!isObject(details) || typeof details.name !== 'string' || !Array.isArray(details.outline)) {
      throw formatError(`expected "details" to be {name, outline}, got ${describe(details)}`);
    }
    const value = rebuildValue(details.outline, storedField(fields, 'numbers'));
    const [count] = storedWeights(fields, 'count', 1);
    return { kind: 'custom', name: details.name, value, count, effectiveCount: count, skipped, featureAxis };
  },
};

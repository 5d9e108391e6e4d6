import { describe, getField, isObject, listNames, rangeError, setField, typeError } from '../../core/checks/index.js';
import {
  createLayout,
  firstRepeated,
  NUMBERS,
  readSampleList,
  sampleWeights,
  withEffectiveCount,
  type Layout,
  type Reader,
} from '../../core/engine/index.js';
import { isRecord } from '../../core/tensor/index.js';
import {
  DEFAULT_MAX_CATEGORIES,
  isMissingCell,
  missingShare,
  profileStatistic,
  toCategory,
  toCategorySample,
  type Profile,
  type ProfileSummary,
  type RowBatch,
} from '../../statistics/index.js';
import type { Dependence } from '../dependence.js';
import type { ColumnSides } from '../drift-sides.js';
import { columnJudge, columnSamplesOf } from '../judge-column.js';
import type { Reference, ReferenceKind } from './reference.js';

type Watched = readonly [name: string, type: 'number' | 'category'];

function chooseColumns({ columns }: Profile, wanted: readonly string[] | undefined): Watched[] {
  const usable = Object.entries(columns).flatMap(([name, { type }]): Watched[] =>
    type === 'number' || type === 'category' ? [[name, type]] : [],
  );
  if (usable.length === 0) {
    throw rangeError(
      `expected a profile with numbers or categories, got one with ${listNames(Object.keys(columns)) || 'no columns'}; ` +
        "to watch identifiers, gather it with types: {NAME: 'category'}",
    );
  }
  if (wanted === undefined) return usable;
  const types = new Map(usable);
  if (wanted.length === 0 || firstRepeated(wanted) !== undefined || !wanted.every((name) => types.has(name))) {
    throw rangeError(
      `expected columns to list some of the profile's numbers and categories, ${listNames([...types.keys()])}, ` +
        `each once, got ${listNames(wanted) || 'none'}`,
    );
  }
  return wanted.map((name) => [name, types.get(name)!]);
}

const isNumberCell = (cell: unknown): boolean =>
  typeof cell === 'number' || typeof cell === 'bigint' || typeof cell === 'boolean' || isMissingCell(cell);

/** The watched columns alone: a request may hold anything besides. */
function pickColumns(row: Record<string, unknown>, index: number, watched: readonly Watched[]): object {
  const picked = {};
  for (const [name, type] of watched) {
    const cell = getField(row, name);
    if (type === 'number' && !isNumberCell(cell)) {
      throw typeError(
        `row ${index}: column ${describe(name)}: expected a number, as in the reference, got ${describe(cell)}; ` +
          'convert it, or give null if it is missing',
      );
    }
    setField(picked, name, cell);
  }
  return picked;
}

function watchedReader(reader: Reader<RowBatch>, layout: Layout, watched: readonly Watched[]): Reader<RowBatch> {
  return {
    ...reader,
    read(value, weight, mask, context) {
      let picked = value;
      if (isRecord(value) || Array.isArray(value)) {
        const rows: readonly unknown[] = Array.isArray(value) ? value : [value];
        const weights = sampleWeights(readSampleList(rows, weight, mask));
        const list = rows.map((row, at) =>
          isObject(row) && weights?.[at] !== 0 ? pickColumns(row, at, watched) : row,
        );
        picked = Array.isArray(value) ? list : list[0];
      }
      return { ...reader.read(picked, weight, mask, context), layout };
    },
  };
}

function followRows(dependence: Dependence, batch: RowBatch, watched: readonly Watched[]): void {
  const rows = batch.samples as ArrayLike<Record<string, unknown>>;
  const weights = sampleWeights(batch);
  for (let row = 0; row < rows.length; row++) {
    if (weights?.[row] === 0) continue;
    watched.forEach(([name, type], feature) => {
      const cell = rows[row][name];
      if (type === 'number') dependence.add(feature, Number(cell ?? NaN));
      else dependence.addCategory(feature, isMissingCell(cell) ? undefined : toCategory(toCategorySample(cell)));
    });
  }
}

/** Its numbers and categories. A window is a profile of those, with the reference's types. */
export const profileReference: ReferenceKind<Profile> = {
  options: ['minDistance', 'columns', 'nonFinite'],

  prepare(reference, { minDistance, columns }): Reference<ProfileSummary, RowBatch> {
    const watched = chooseColumns(reference, columns);
    const names = watched.map(([name]) => name);
    const layout = { ...createLayout([names.length], [-1]), featureNames: names };
    const maxCategories = Math.max(DEFAULT_MAX_CATEGORIES, reference.maxCategories);
    const statistic = withEffectiveCount(profileStatistic({ maxCategories, types: Object.fromEntries(watched) }));
    const before = names.map(columnSamplesOf(reference));
    const judges = watched.map(([, type], feature) => columnJudge(before[feature], type, minDistance));
    return {
      layout,
      statistic: { ...statistic, reader: watchedReader(statistic.reader, layout, watched) },
      follow: (dependence, batch) => followRows(dependence, batch, watched),
      judge(window, dependence) {
        const after = names.map(columnSamplesOf(statistic.snapshot(window, NUMBERS)));
        function columnOf(feature: number): ColumnSides {
          const part = watched[feature][1] === 'number' ? 'distribution' : 'categories';
          return [before[feature].parts[part]!, after[feature].parts[part]];
        }
        return {
          judgements: judges.map((judge, feature) => judge(after[feature], dependence.independenceOf(feature))),
          sides: { columnOf, missingOf: (feature) => [before[feature], after[feature]].map(missingShare) },
        };
      },
    };
  },
};

// A stored profile holds the fields of its parts' own kinds, as `moments.mean`, joined over the columns that have one.
import { describe, formatError, getField, isObject, within } from '../../core/checks/index.js';
import {
  firstRepeated,
  NUMBERS,
  storedField,
  storedSetting,
  storedWeights,
  weighed,
  type Kind,
  type SnapshotBase,
  type StoredFields,
} from '../../core/engine/index.js';
import { concat } from '../../core/tensor/index.js';
import { aCategoryLimit } from '../categories/index.js';
import { categoriesKind } from '../categories/kind.js';
import { aBinLimit } from '../distribution/index.js';
import { distributionKind } from '../distribution/kind.js';
import { momentsKind } from '../moments/kind.js';
import { aColumnType, contentOf } from './column-type.js';
import { profileColumns } from './columns.js';
import { PART_NAMES, partStatistics, type PartName, type Parts, type PartSnapshots } from './parts.js';
import { assembleProfile, namedColumnsOf, type NamedColumn } from './snapshot.js';
import { profileStatistic } from './statistic.js';
import type { Profile } from './types.js';

const KINDS: Readonly<Record<PartName, Kind<SnapshotBase>>> = {
  moments: momentsKind,
  distribution: distributionKind,
  categories: categoriesKind,
};

/** The fields that are lists, each with the field that holds its length. The others have one value for a column. */
const LENGTH_FIELDS: Readonly<Record<string, string>> = {
  binKeys: 'binsPerFeature',
  binWeights: 'binsPerFeature',
  weights: 'categoryCount',
  errors: 'categoryCount',
  registers: 'registerCount',
};

/** What the details hold of a column. `skipped` is that of its numbers. */
interface StoredColumn extends Pick<NamedColumn, 'name' | 'content' | 'declaredType' | 'cells' | 'hasFractions'> {
  readonly skipped: number;
  readonly categories?: unknown;
}

/** Absent values are left out, as the checksum is that of the JSON. */
function detailsOfColumn({ name, content, declaredType, cells, hasFractions, parts }: NamedColumn): object {
  return {
    name,
    ...(content && { content }),
    ...(declaredType && { declaredType }),
    cells,
    hasFractions,
    skipped: parts.moments?.skipped ?? 0,
    ...(parts.categories && (categoriesKind.detailsOf!(parts.categories) as object)),
  };
}

function packParts(columns: readonly NamedColumn[], name: PartName): [string, Float64Array][] {
  const packed = columns
    .flatMap(({ parts }) => parts[name] ?? [])
    .map((part): StoredFields => ({
      ...KINDS[name].pack(part),
      weightPerSample: Float64Array.of((part.weightPerSample as number | undefined) ?? 1),
    }));
  return Object.keys(packed[0] ?? {}).map((field) => [
    `${name}.${field}`,
    concat(
      Float64Array,
      packed.map((fields) => fields[field]),
    ),
  ]);
}

function isStoredColumn(column: unknown): column is StoredColumn {
  if (!isObject(column)) return false;
  const { name, content, declaredType, cells, hasFractions, skipped, categories } = column as unknown as StoredColumn;
  return (
    typeof name === 'string' &&
    [undefined, 'number', 'category', 'date'].includes(content) &&
    (declaredType === undefined ||
      (aColumnType.inRange!(declaredType as never) && contentOf(declaredType) === content)) &&
    [cells, skipped].every((count) => Number.isSafeInteger(count) && count >= 0) &&
    typeof hasFractions === 'boolean' &&
    (content === 'number' || (content === 'category') === (categories !== undefined))
  );
}

function readStoredColumns(details: unknown): StoredColumn[] {
  const columns = isObject(details) ? details.columns : undefined;
  if (!Array.isArray(columns)) throw formatError(`expected "columns" to be a list, got ${describe(columns)}`);
  const misfit = columns.findIndex((column) => !isStoredColumn(column));
  if (misfit >= 0) throw formatError(`expected a column of a profile, got ${describe(columns[misfit])}`);
  const repeated = firstRepeated((columns as StoredColumn[]).map(({ name }) => name));
  if (repeated !== undefined) throw formatError(`expected different columns, got ${describe(repeated)} twice`);
  return columns as StoredColumn[];
}

const hasPart = ({ content, categories }: StoredColumn, name: PartName): boolean =>
  name === 'categories' ? categories !== undefined : content === 'number' || (content === 'date' && name === 'moments');

/** The reverse of `packParts`: the fields of each of so many parts. */
function splitFields(fields: StoredFields, name: PartName, count: number): StoredFields[] {
  const split = Array.from({ length: count }, (): [string, Float64Array][] => []);
  for (const joined of Object.keys(fields).filter((field) => field.startsWith(`${name}.`))) {
    const field = joined.slice(name.length + 1);
    const lengthField = getField(LENGTH_FIELDS, field);
    const lengths = lengthField
      ? storedWeights(fields, `${name}.${lengthField}`, count)
      : new Float64Array(count).fill(1);
    const values = storedField(
      fields,
      joined,
      lengths.reduce((sum, length) => sum + length, 0),
    );
    let end = 0;
    lengths.forEach((length, part) => split[part].push([field, values.slice(end, (end += length))]));
  }
  return split.map((entries) => Object.fromEntries(entries));
}

function unpackPart(name: PartName, fields: StoredFields, column: StoredColumn): SnapshotBase {
  const part = KINDS[name].unpack(fields, NUMBERS, column.skipped, column);
  const [weightPerSample] = storedWeights(fields, 'weightPerSample', 1);
  return weighed(part, weightPerSample === 1 ? undefined : weightPerSample);
}

export const profileKind: Kind<Profile> = {
  name: 'profile',
  columns: profileColumns,
  statisticOf: ({ maxCategories, maxBins }) => profileStatistic({ maxCategories, maxBins }),
  detailsOf: (profile) => ({ columns: namedColumnsOf(profile).map(detailsOfColumn) }),

  pack(profile) {
    const columns = namedColumnsOf(profile);
    return {
      count: Float64Array.of(profile.count),
      maxCategories: Float64Array.of(profile.maxCategories),
      maxBins: Float64Array.of(profile.maxBins),
      missing: Float64Array.from(columns, ({ missing }) => missing),
      ...Object.fromEntries(PART_NAMES.flatMap((name) => packParts(columns, name))),
    };
  },

  unpack(fields, layout, skipped, details) {
    if (layout.shape.length > 0) throw formatError(`expected "shape" to be [], got ${describe(layout.shape)}`);
    const limits = {
      maxCategories: storedSetting(fields, 'maxCategories', aCategoryLimit),
      maxBins: storedSetting(fields, 'maxBins', aBinLimit),
    };
    const statistics = partStatistics(limits, false);
    const stored = readStoredColumns(details);
    const missing = storedWeights(fields, 'missing', stored.length);
    const partsOf = new Map(stored.map((column): [StoredColumn, Parts<SnapshotBase>] => [column, {}]));
    for (const name of PART_NAMES) {
      const holders = stored.filter((column) => hasPart(column, name));
      splitFields(fields, name, holders.length).forEach((own, place) =>
        within(`column ${describe(holders[place].name)}`, () => {
          const part = unpackPart(name, own, holders[place]);
          const [expected, found] = [statistics[name].signature, statistics[name].signatureOf(part)];
          if (found !== expected) throw formatError(`expected ${expected}, got ${found}`);
          partsOf.get(holders[place])![name] = part;
        }),
      );
    }
    const columns = stored.map((column, place): NamedColumn => {
      const { name, content, declaredType, cells, hasFractions } = column;
      const parts = partsOf.get(column) as PartSnapshots;
      return { content, declaredType, missing: missing[place], cells, hasFractions, parts, name };
    });
    return assembleProfile(columns, { count: storedWeights(fields, 'count', 1)[0], skipped, ...limits });
  },
};

// From the snapshots of each column's parts to the `Profile` that users see.
import { checkWhole, NUMBERS } from '../../core/engine/index.js';
import { hardlyRepeats } from './column-type.js';
import type { ColumnState, PartSnapshots } from './parts.js';
import type { Profile, ProfileColumn } from './types.js';

export interface NamedColumn extends ColumnState<PartSnapshots> {
  readonly name: string;
}

function isIdentifier({ declaredType, cells, hasFractions, parts: { categories } }: NamedColumn): boolean {
  if (declaredType !== undefined) return declaredType === 'identifier';
  return categories !== undefined && !hasFractions && hardlyRepeats(categories.distinct, cells);
}

function present(column: NamedColumn): ProfileColumn {
  const { content: type, missing } = column;
  const { moments, distribution, categories } = column.parts;
  if (type === undefined) return { type, missing };
  if (type === 'date') return { type, missing, earliest: new Date(moments!.min), latest: new Date(moments!.max) };
  // The estimate may exceed the number of values.
  if (isIdentifier(column))
    return { type: 'identifier', missing, distinct: Math.min(categories!.distinct, column.cells) };
  if (type === 'category') return { type, missing, categories: categories! };
  return { type, missing, moments: moments!, distribution: distribution! };
}

export function assembleProfile(
  columns: readonly NamedColumn[],
  { count, skipped, maxCategories, maxBins }: Pick<Profile, 'count' | 'skipped' | 'maxCategories' | 'maxBins'>,
): Profile {
  return {
    kind: 'profile',
    count,
    effectiveCount: count,
    columns: Object.fromEntries(columns.map((column) => [column.name, present(column)])),
    maxCategories,
    maxBins,
    skipped,
    featureAxis: NUMBERS.featureAxis,
    exact: columns,
  };
}

/** The columns with all their parts, which an identifier has too. */
export function namedColumnsOf({ exact, columns }: Profile): readonly NamedColumn[] {
  checkWhole(Array.isArray(exact) && exact.length === Object.keys(columns).length);
  return exact as NamedColumn[];
}

// The statistics that a column is made of.
import {
  fadingNonFinite,
  withEffectiveCount,
  type SnapshotBase,
  type Statistic,
  type Summary,
} from '../../core/engine/index.js';
import { categoryStatistic, type Categories } from '../categories/index.js';
import { distributionStatistic, type Distribution } from '../distribution/index.js';
import { momentStatistic, type Moments } from '../moments/index.js';
import type { Content } from './column-type.js';
import type { ColumnType, Profile } from './types.js';

export const PART_NAMES = ['moments', 'distribution', 'categories'] as const;

export type PartName = (typeof PART_NAMES)[number];

/** Dates have moments alone. Numbers that are named as an id have categories too, for their distinct count. */
export type Parts<Part> = { [Name in PartName]?: Part };

export type PartStatistics = Readonly<Record<PartName, Statistic<Summary, SnapshotBase, unknown>>>;

export interface PartSnapshots extends Parts<SnapshotBase> {
  moments?: Moments<number>;
  distribution?: Distribution<number>;
  categories?: Categories;
}

/** What is known of a column, with its parts as summaries or as snapshots. */
export interface ColumnState<Held> {
  /** `undefined` until it has a value. */
  content: Content | undefined;
  declaredType: ColumnType | undefined;
  missing: number;
  /** How many values it has had. As the distinct count, it takes no notice of weights or decay. */
  cells: number;
  /** Of numbers that are named as an id: whether one was not whole. */
  hasFractions: boolean;
  parts: Held;
}

export function partStatistics(
  { maxBins, maxCategories }: Pick<Profile, 'maxBins' | 'maxCategories'>,
  decays: boolean,
): PartStatistics {
  // The engine does this for the rows. A column has weights of its own, as it lacks some rows.
  const complete = (statistic: PartStatistics[PartName]): PartStatistics[PartName] =>
    fadingNonFinite(withEffectiveCount(statistic));
  return {
    moments: complete(momentStatistic()),
    distribution: complete(distributionStatistic(maxBins, decays)),
    categories: complete(categoryStatistic(maxCategories)),
  };
}

export function mapParts<From, To>(parts: Parts<From>, convert: (part: From, name: PartName) => To): Parts<To> {
  const converted: Parts<To> = {};
  for (const name of PART_NAMES) if (parts[name] !== undefined) converted[name] = convert(parts[name], name);
  return converted;
}

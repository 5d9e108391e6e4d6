import { lastValueFrom, merge, of } from 'rxjs';
import { mergeStats, scanCategories, scanComparison, scanMoments, scanProfile } from 'rxjs-metrics';
import { decodeStats, encodeTensor } from 'rxjs-metrics/formats';
import { lastOf } from '../support/splits.js';

const origin = 'rank-0';
const clock = { now: () => 1000 };

export const LONG_TEXT = 'ü'.repeat(300);
/** 500 different ones, of every type, and then a frequent one. */
export const MANY_CATEGORIES = [
  ...Array.from({ length: 498 }, (_, index) => (index % 2 === 0 ? index / 4 : `größe ${index}`)),
  ...[true, false],
  ...Array(500).fill('größe 1'),
];

const rows = Array.from({ length: 20 }, (_, index) => ({
  age: index === 0 ? null : index,
  city: index < 15 ? 'Oslo' : 'Bern',
  joined: new Date(Date.UTC(2024, 0, index + 1)),
  user_id: `u${index}`,
  zip: 10001,
  remark: null,
}));
// prettier-ignore
const pairs = [{ a: 1, b: 2 }, { a: 1, b: 4 }, { a: 3, b: 2 }, { a: 5, b: 5 }, { a: 1, b: NaN }];
const clippingScaler = { data_min_: [1], data_max_: [9], feature_range: [-1, 1], clip: 1 };

const partOf = (name: string, ...values: number[]) => of(...values).pipe(scanMoments({ origin: name }));

/** All that needs version 3. The files `fixtures/version-3.*` hold it as that version first wrote it. */
export const everythingNew = async () => ({
  categories: await lastOf([['1', 1, 1, null, Infinity, true, LONG_TEXT]], scanCategories({ origin })),
  overflowed: await lastOf([MANY_CATEGORIES], scanCategories({ origin, maxCategories: 16 })),
  profile: await lastOf([rows], scanProfile({ origin, types: { zip: 'category' } })),
  comparison: await lastOf(pairs, scanComparison({ origin, a: 'a', b: 'b', level: 0.9 })),
  weighted: await lastOf([1, 3], scanMoments({ origin, weight: (value: number) => value })),
  decayed: await lastOf([4], scanMoments({ origin, decay: { halfLife: 10, clock } })),
  windowed: await lastOf([4], scanMoments({ origin, window: { duration: 50, clock } })),
  total: await lastValueFrom(merge(partOf('rank-1', 1, 2), partOf('rank-2', 6)).pipe(mergeStats({ origin: 'job' }))),
  clipping: decodeStats(encodeTensor(clippingScaler, 'npz')),
});

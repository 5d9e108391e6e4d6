import type { NdArray } from 'ndarray';
import type { Observable } from 'rxjs';
import {
  detectDrift,
  mergeStats,
  parseStats,
  preprocessor,
  scanCategories,
  scanProfile,
  standardScaler,
} from 'rxjs-metrics';
import type { Categories, Covariance, Drift, Moments, Profile } from 'rxjs-metrics';
import { checkpoint } from 'rxjs-metrics/node';
import { typeOf } from './expect.js';

type Floats = NdArray<Float64Array>;
interface Person {
  age: number | null;
  city: string;
}
declare const labels$: Observable<string | null>;
declare const lists$: Observable<string[]>;
declare const person$: Observable<Person>;
declare const people$: Observable<Person[]>;
declare const dates$: Observable<Date>;
declare const profile: Profile;
declare const moments: Moments;

typeOf(labels$.pipe(scanCategories())).emits<Categories>();
typeOf(lists$.pipe(scanCategories({ window: 5 }), mergeStats())).emits<Categories>();
typeOf(person$.pipe(scanCategories())).emits<{ readonly age: Categories; readonly city: Categories }>();
typeOf(person$.pipe(scanCategories({ select: 'city' }))).emits<Categories>();
typeOf(people$.pipe(scanCategories({ select: (rows) => rows.map(({ city }) => city) }))).emits<Categories>();
typeOf(person$.pipe(scanCategories({ select: 'age', groupBy: ({ city }) => city }))).emits<
  Record<string, Categories>
>();
// @ts-expect-error There is no such field.
person$.pipe(scanCategories({ select: 'town' }));
// @ts-expect-error A date is no category.
dates$.pipe(scanCategories());

typeOf(person$.pipe(scanProfile(), mergeStats(), checkpoint('profile.json'))).emits<Profile>();
typeOf(people$.pipe(scanProfile({ weight: (rows) => rows.map(({ age }) => age ?? 0) }))).emits<Profile>();
typeOf(person$.pipe(scanProfile({ groupBy: ({ city }) => city }))).emits<Record<string, Profile>>();
typeOf(person$.pipe(scanProfile({ select: ({ age }) => ({ age }), types: { age: 'category' } }))).emits<Profile>();
// @ts-expect-error Text is no row.
labels$.pipe(scanProfile());

const { age } = profile.columns;
if (age.type === 'number') typeOf(age.moments.mean).is<number>();
typeOf(age.moments?.mean).is<number | undefined>();
const features = preprocessor(parseStats('')).transform({ age: 3 });
typeOf(features.data).is<Float32Array>();
standardScaler(moments).transform(features);

declare const categories: Categories;
declare const covariance: Covariance;
declare const embedding$: Observable<Float32Array>;
typeOf(person$.pipe(detectDrift(profile, { columns: ['age'] }))).emits<Drift<Floats>>();
typeOf(people$.pipe(detectDrift(profile))).emits<Drift<Floats>>();
typeOf(person$.pipe(detectDrift(profile, { groupBy: ({ city }) => city }))).emits<Record<string, Drift<Floats>>>();
typeOf(person$.pipe(detectDrift({ city: categories }))).emits<Drift<Floats>>();
typeOf(labels$.pipe(detectDrift(categories))).emits<Drift<number>>();
typeOf(person$.pipe(detectDrift(categories, { select: ({ city }) => city }))).emits<Drift<number>>();
typeOf(embedding$.pipe(detectDrift(covariance))).emits<Drift<number>>();
// Nothing says what kind a file holds.
person$.pipe(detectDrift(parseStats('')));
labels$.pipe(detectDrift(parseStats('')));
// @ts-expect-error Text is no row.
labels$.pipe(detectDrift(profile));

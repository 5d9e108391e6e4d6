import * as tf from '@tensorflow/tfjs';
import type { NdArray } from 'ndarray';
import { BehaviorSubject, of, type Observable } from 'rxjs';
import {
  destandardize,
  minMaxScaler,
  moments,
  parseStats,
  scanMoments,
  standardize,
  standardizeOnline,
  standardScaler,
  toFeatures,
  type Moments,
  type RankedNdArray,
  type StandardizeOnlineOptions,
  type StandardizeOptions,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

type Float32<Shape = [number]> = RankedNdArray<Float32Array, Shape>;
type Float64<Shape = [number, number]> = RankedNdArray<Float64Array, Shape>;
interface Example {
  xs: Uint8Array;
  ys: number[][];
  keep: number[];
  name: string;
}
declare const example$: Observable<Example>;
declare const example: Example;
declare const loose: Moments<NdArray>;
const stats = moments([[1], [2]]);

typeOf(of(1).pipe(standardize(moments(1)))).emits<number>();
typeOf(of([[1]]).pipe(standardize(stats))).emits<Float64>();
typeOf(of([[1]]).pipe(standardize(loose, { dtype: 'float32' }))).emits<Float32<[number, number]>>();
typeOf(of(new Uint8Array(1)).pipe(destandardize(Promise.resolve(stats)))).emits<Float32>();
typeOf(of(new Int32Array(1)).pipe(standardize(of([[1]]).pipe(scanMoments())))).emits<Float64<[number]>>();
of(tf.tensor2d([[1]]))
  .pipe(standardize(stats, { dtype: 'float32' }))
  .subscribe((y) => tf.tensor2d(y.data, y.shape));

// Fields with statistics are scaled, and the others keep their types.
type ScaledXs = { xs: Float32; ys: number[][]; keep: number[]; name: string };
typeOf(example$.pipe(standardize({ xs: stats }))).emits<ScaledXs>();
typeOf(example$.pipe(standardize({ xs: stats, ys: stats }, { keys: ['xs'] }))).emits<ScaledXs>();
typeOf(example$.pipe(standardize(of({ xs: stats }), { mask: (batch) => batch.keep }))).emits<ScaledXs>();
typeOf(example$.pipe(standardizeOnline({ keys: ['xs'] }))).emits<ScaledXs>();
typeOf(minMaxScaler({ xs: stats }).transform(example)).is<ScaledXs>();
typeOf(standardScaler(stats).revert([[1]], { mask: [1] })).is<Float64>();

// Statistics of unknown type, as from a file, scale values and records.
const stored = parseStats('');
typeOf(of([[1]]).pipe(standardize(stored))).emits<Float64>();
typeOf(example$.pipe(standardize(stored, { keys: ['xs'] }))).emits<ScaledXs>();

typeOf(of([1]).pipe(standardizeOnline({ clip: 5 }))).emits<Float64<[number]>>();
typeOf(of({ reward: 1 }).pipe(standardizeOnline())).emits<{ reward: number }>();
typeOf(
  of(1).pipe(standardizeOnline({ update: (reward) => reward > 0, onStats: ({ mean }) => typeOf(mean).is<number>() })),
).emits<number>();
example$.pipe(standardizeOnline({ keys: ['ys'], onStats: ({ ys }) => ys.mean.get(0) }));

const options: StandardizeOptions<number> = { clip: 5 };
typeOf(of(1).pipe(standardize(stats, options))).emits<number>();
const onlineOptions: StandardizeOnlineOptions<number> = { clip: 5 };
typeOf(of(1).pipe(standardizeOnline(onlineOptions))).emits<number>();
typeOf(of([[1]]).pipe(standardize(new BehaviorSubject<Moments | null>(null)))).emits<Float64>();

const kept = standardize(stats);
typeOf(of([[1]]).pipe(kept)).emits<Float64>();
typeOf(of(new Float32Array(1)).pipe(kept)).emits<Float32>();

// @ts-expect-error Text cannot be scaled.
of('1').pipe(standardize(stats));
// @ts-expect-error The record has no such field.
example$.pipe(standardize({ pixels: stats }));
// @ts-expect-error Its name is text, so the fields to scale must be listed.
example$.pipe(standardizeOnline());
// @ts-expect-error Min-max scaling has no epsilon.
minMaxScaler(stats, { epsilon: 1 });
// @ts-expect-error A callback does not let text in.
of('1').pipe(standardizeOnline({ update: () => true }));
// @ts-expect-error Nor a misspelt key.
example$.pipe(standardizeOnline({ keys: ['x'], update: () => true }));

// What JSON.parse gives is a number or a tensor.
const parsed = moments(JSON.parse('[[1]]'));
typeOf(parsed).is<Moments>();
typeOf(standardScaler(parsed).transform(JSON.parse('1'))).is<number | RankedNdArray<Float32Array | Float64Array>>();

// A result has as many axes as its input.
const scaler = standardScaler(stats, { dtype: 'float32' });
const images = scaler.transform([[[[1]]]]);
tf.tensor4d(images.data, images.shape);
declare const rows: { age: number; 2024: number; city: string }[];
const features = scaler.transform(toFeatures(rows, ['age', '2024']));
tf.tensor2d(features.data, features.shape);
// @ts-expect-error It has two.
tf.tensor3d(features.data, features.shape);

// The names of toFeatures are checked where the type of the rows has keys.
toFeatures(rows, stats.featureNames);
toFeatures(JSON.parse('{}'), ['age']);
toFeatures(rows as unknown, ['age']);
toFeatures(rows as object[], ['age']);
toFeatures(rows as Record<string, unknown>[], ['age']);
// @ts-expect-error Misspelt.
toFeatures(rows, ['age', 'ag']);
// @ts-expect-error Also for one row.
toFeatures(rows[0], ['ag']);

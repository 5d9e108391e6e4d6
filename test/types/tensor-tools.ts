import * as tf from '@tensorflow/tfjs';
import type { NdArray } from 'ndarray';
import { addBatchAxis, assertShape, fill, mean, std, sum, variance, varianceGradient } from 'rxjs-metrics/tensor';
import { typeOf } from './expect.js';

type Floats = NdArray<Float64Array>;
declare const anyRank: NdArray<Float32Array>;
declare const flag: boolean;

typeOf(sum(anyRank)).is<number>();
typeOf(variance(tf.zeros([2]), { biasCorrected: false })).is<number>();
typeOf(mean([1, 2], { axis: 0 })).is<number>();
typeOf(mean([[1, 2]], { axis: 0 })).is<Floats>();
typeOf(std(tf.tensor2d([[1]]), { axis: -1 })).is<Floats>();
typeOf(sum(anyRank, { keepDims: true })).is<Floats>();
typeOf(sum(anyRank, { keepDims: flag })).is<number | Floats>();
typeOf(sum(anyRank, { axis: 0 })).is<number | Floats>();
typeOf(sum([[1]], { axis: [0, 1] })).is<number | Floats>();
typeOf(varianceGradient(anyRank, 1)).is<Floats>();
// @ts-expect-error Text is no tensor.
sum('12');

typeOf(addBatchAxis(anyRank)).is<NdArray<Float32Array>>();
typeOf(fill(anyRank, 0)).is<NdArray<Float32Array>>();
assertShape([tf.zeros([1]), anyRank], [[null], [2, 2]]);
addBatchAxis(tf.zeros([1]));

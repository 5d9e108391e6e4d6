// A library or a monorepo emits declarations, in which the type of each export must be nameable.
import * as tf from '@tensorflow/tfjs';
import type { Observable } from 'rxjs';
import {
  batches,
  detectSpikes,
  earlyStopping,
  preprocessor,
  scanDistribution,
  scanMoments,
  standardize,
  windowedMean,
  type Moments,
  type Profile,
} from 'rxjs-metrics';
import { fromFit, keepBest } from 'rxjs-metrics/tfjs';

declare const model: tf.LayersModel;
declare const profile: Profile;
declare const stats: Moments;

export const operators = {
  smooth: windowedMean(3),
  moments: scanMoments(),
  distribution: scanDistribution(),
  scale: standardize(stats),
  stop: earlyStopping({ patience: 1 }),
  spikes: detectSpikes(),
  keep: keepBest(model),
};
export const run = fromFit(model, tf.ones([1]), tf.ones([1]));
export const data = batches({ xs: [[1]] });
export const features = preprocessor(profile).transform({});
export const numbers = Object.values(profile.columns).filter((column) => column.type === 'number');
export const momentsOf = <T extends number>(value$: Observable<T>) => value$.pipe(scanMoments());

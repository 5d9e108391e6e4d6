import * as tf from '@tensorflow/tfjs';
import { scanMoments } from 'rxjs-metrics';
import { checkClose, gigabytesPerSecond, raceRepeated, ratio, repeating, type Repeatable } from '../harness.js';
import type { Row } from '../harness.js';
import { randomTensor, sizeOf, subscribed, type Tensor } from './data.js';

export interface Case {
  readonly name: string;
  readonly axis: number;
  readonly make: () => Tensor;
}

/** Another way to the mean and the variance of a batch. */
export interface Rival {
  readonly run: Repeatable;
  readonly results: () => Promise<ArrayLike<number>[]>;
  readonly tolerance: number;
  readonly close?: () => void;
}
export type Peer = (batch: Tensor, sampleAxes: number[]) => Promise<Rival | undefined>;

export const float32Case = (shape: number[], axis: number): Case => ({
  name: `${shape.join('×')}, axis ${axis}`,
  axis,
  make: () => randomTensor(shape),
});

export const usualCases = [
  float32Case([32, 16], 1),
  float32Case([256, 784], 1),
  float32Case([4096, 128], 1),
  float32Case([65536, 3], 1),
  float32Case([64, 3, 224, 224], 1),
  float32Case([64, 224, 224, 3], 3),
];

/** `tf.moments` on a tensor that is already in its memory. It has only dense float32. */
export const tfjs: Peer = async ({ data, shape, stride }, sampleAxes) => {
  if (!(data instanceof Float32Array) || stride) return undefined;
  const batch = tf.tensor(data, shape);
  const results = () => tf.tidy(() => Object.values(tf.moments(batch, sampleAxes)).map((figure) => figure.dataSync()));
  // It sums in float32.
  return { run: repeating(results), results: async () => results(), tolerance: 0.02, close: () => batch.dispose() };
};

/** A row for each case: our speed, and how many times that is each peer's. */
export async function raceMoments(cases: Case[], peers: Record<string, Peer>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, axis, make } of cases) {
    const batch = make();
    const sampleAxes = [...batch.shape.keys()].filter((other) => other !== axis);
    const ours = subscribed(scanMoments<number>({ featureAxis: axis }), batch);
    const rivals: [string, Rival][] = [];
    for (const [peerName, peer] of Object.entries(peers)) {
      const rival = await peer(batch, sampleAxes);
      if (rival) rivals.push([peerName, rival]);
    }
    const dense = batch.data.subarray(0, sizeOf(batch.shape));
    const target = dense.slice();
    const times = await raceRepeated<string>({
      ours: ours.feed,
      copy: repeating(() => target.set(dense)),
      ...Object.fromEntries(rivals.map(([peerName, { run }]) => [peerName, run])),
    });

    const row: Row = { Batch: name, 'GB/s': gigabytesPerSecond(dense.byteLength, times.ours) };
    const { mean, variance } = ours.latest() as Record<'mean' | 'variance', Tensor>;
    for (const [peerName, { results, tolerance, close }] of rivals) {
      const [theirMean, theirVariance] = await results();
      checkClose(`the mean of ${name} beside ${peerName}`, mean.data, theirMean, tolerance);
      checkClose(`the variance of ${name} beside ${peerName}`, variance.data, theirVariance, tolerance);
      close?.();
      row[peerName] = ratio(times[peerName] / times.ours);
    }
    rows.push({ ...row, 'Memory copy': ratio(times.copy / times.ours) });
  }
  return rows;
}

import { destandardize, minMaxScaler, moments, standardize } from 'rxjs-metrics';
import { map, type OperatorFunction } from 'rxjs';
import { checkClose, gigabytesPerSecond, raceRepeated, ratio, repeating, type Row } from '../harness.js';
import { randomMask, randomTensor, sizeOf, subscribed, type DataKind, type Tensor } from './data.js';

type Scaling = 'standardize' | 'clip' | 'mask' | 'destandardize' | 'min-max';
export type ScalingCase = [shape: number[], axis: number, Kind?: DataKind, scaling?: Scaling];

export const imageCases: ScalingCase[] = [
  [[64, 3, 224, 224], 1],
  [[64, 224, 224, 3], 3],
  [[8, 224, 224, 3], 3],
];

/** The operator, and what it must give for a value of a feature at an index. */
function prepare(batch: Tensor, axis: number, scaling: Scaling) {
  const stats = moments(batch, { featureAxis: axis });
  const [mean, std, min, max] = [stats.mean, stats.std, stats.min, stats.max].map((figure) => (figure as Tensor).data);
  const score = (value: number, feature: number) => (value - mean[feature]) / std[feature];
  const mask = randomMask(batch.shape.slice(0, -1));
  type Way = [
    (reuseOutput: boolean) => OperatorFunction<Tensor, unknown>,
    (value: number, feature: number, index: number) => number,
  ];
  const ways: Record<Scaling, Way> = {
    standardize: [(reuseOutput) => standardize(stats, { reuseOutput }), score],
    clip: [
      (reuseOutput) => standardize(stats, { reuseOutput, clip: 1 }),
      (value, feature) => Math.max(-1, Math.min(1, score(value, feature))),
    ],
    mask: [
      (reuseOutput) => standardize(stats, { reuseOutput, mask: () => mask }),
      (value, feature, index) => mask.data[Math.floor(index / mean.length)] * score(value, feature),
    ],
    destandardize: [
      (reuseOutput) => destandardize(stats, { reuseOutput }),
      (value, feature) => value * std[feature] + mean[feature],
    ],
    'min-max': [
      (reuseOutput) => {
        const scaler = minMaxScaler(stats, { reuseOutput });
        return map((input) => scaler.transform(input));
      },
      (value, feature) => (value - min[feature]) / (max[feature] - min[feature]),
    ],
  };
  return ways[scaling];
}

/** A row for each case. The limits are a copy of the output into an old array, and into a new one. */
export async function raceScaling(cases: ScalingCase[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [shape, axis, Kind = Float32Array, scaling = 'standardize'] of cases) {
    const name = `${shape.join('×')} ${Kind.name.replace('Array', '').toLowerCase()}, ${scaling}`;
    const batch = randomTensor(shape, Kind);
    const [operator, formula] = prepare(batch, axis, scaling);
    const [reusing, fresh] = [true, false].map((reuseOutput) => subscribed(operator(reuseOutput), batch));
    const source = Kind === Float64Array ? batch.data : new Float32Array(batch.data);
    let target = source.slice();
    const times = await raceRepeated({
      reusing: reusing.feed,
      copy: repeating(() => target.set(source)),
      fresh: fresh.feed,
      slice: repeating(() => (target = source.slice())),
    });

    const depth = sizeOf(shape.slice(axis + 1));
    const expected = source.map((value, index) => formula(value, Math.floor(index / depth) % shape[axis], index));
    for (const { latest } of [reusing, fresh]) checkClose(name, (latest() as Tensor).data, expected, 2 ** -22);
    rows.push({
      Batch: name,
      'Reused, GB/s': gigabytesPerSecond(source.byteLength, times.reusing),
      'Memory copy': ratio(times.copy / times.reusing),
      'New, GB/s': gigabytesPerSecond(source.byteLength, times.fresh),
      'slice()': ratio(times.slice / times.fresh),
    });
  }
  return rows;
}

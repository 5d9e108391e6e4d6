// A kernel merges the sums of a wide block. Narrow blocks take the general path.
import { deepStrictEqual } from 'node:assert';
import { from } from 'rxjs';
import { scanMoments } from 'rxjs-metrics';
import { test } from 'uvu';
import { assertClose, collect } from '../../support/assertions.js';
import { assertAccurate, exactMoments } from '../../support/exact.js';
import { lastOf } from '../../support/splits.js';
import { flat, normalFrom, randomFrom } from '../../support/tensors.js';

const random = randomFrom(3);
const normal = normalFrom(4);
const NARROW = 32;

type Draw = (step: number, feature: number) => number;

const batchesOf = (draw: Draw, features: number, Kind: any) =>
  [12, 9, 16, 9].map((rows, step) => ({
    data: new Kind(rows * features).map((_, index) => draw(step, index % features)),
    shape: [rows, features],
  }));

/** Each feature's counts, mean, extremes and low words, after each batch. */
async function tablesOf(batches, options): Promise<number[][][]> {
  const snapshots = await collect<any>(from(batches).pipe(scanMoments(options)));
  return snapshots.map(({ counts, mean, min, max, exact }) =>
    flat(mean).map((_, feature) => [
      ...[counts, mean, min, max].map(({ data }) => data[feature]),
      ...[0, 1, 2, 3].map((row) => exact[row * mean.size + feature]),
    ]),
  );
}

async function bothWays(draw: Draw, features: number, Kind: any, options = {}) {
  const batches = batchesOf(draw, features, Kind);
  const narrow: number[][][] = batches.map(() => []);
  for (let offset = 0; offset < features; offset += NARROW) {
    const width = Math.min(NARROW, features - offset);
    const slices = batches.map(({ data, shape }) => ({
      data,
      shape: [shape[0], width],
      stride: [features, 1],
      offset,
    }));
    (await tablesOf(slices, options)).forEach((tables, step) => narrow[step].push(...tables));
  }
  return [await tablesOf(batches, options), narrow];
}

const draws: Record<string, Draw> = {
  'values around 0': normal,
  'a huge offset': () => 1e6 + normal(),
  integers: () => Math.round(20 * normal()),
  'constants among others': (step, feature) => (feature % 3 === 0 ? 0.1 * step : normal()),
};

for (const [name, draw] of Object.entries(draws)) {
  test(`wide batches of ${name} give the moments of narrow ones, bit for bit`, async () => {
    const weight = ({ shape }) => Float64Array.from({ length: shape[0] }, (_, row) => (row % 4) * 0.7 * shape[0]);
    for (const features of [64, 93, 2143]) {
      for (const [Kind, options] of [[Float32Array], [Float64Array], [Float32Array, { weight }]] as any[]) {
        const [wide, narrow] = await bothWays(draw, features, Kind, options);
        deepStrictEqual(wide, narrow);
      }
    }
  });
}

test('one value that is not finite, or overflows, does to a wide batch what it does to a narrow one', async () => {
  for (const special of [NaN, Infinity, -Infinity, 1e200, -1.7e308]) {
    for (const nonFinite of ['propagate', 'skip']) {
      const draw: Draw = (step, feature) => (step === 1 && feature === 92 && random() < 0.5 ? special : normal());
      const tables = await bothWays(draw, 93, Float64Array, { nonFinite });
      const [wide, narrow] = tables.map((steps) =>
        steps.map((rows) => rows.map((row) => [...row.slice(0, 4), row[6]])),
      );
      assertClose(wide, narrow, 1e-12);
    }
  }
});

test('a wide batch stays accurate when one feature jumps far from its mean so far', async () => {
  for (const jumper of [0, 41, 92]) {
    const offsets = [0, 1e9, 1e9, -1e9];
    const batches = batchesOf((step, feature) => normal() + (feature === jumper ? offsets[step] : 0), 93, Float64Array);
    for (const taken of [batches, batches.slice(1, 3)]) {
      const { mean, variance } = await lastOf(taken, scanMoments());
      const column = taken.flatMap(({ data }) => [...data].filter((_, index) => index % 93 === jumper));
      assertAccurate({ mean: mean.get(jumper), variance: variance.get(jumper) }, exactMoments(column));
    }
  }
});

test.run();

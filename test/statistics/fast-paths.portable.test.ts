// Large batches take paths of their own. Each is held to the general one, which short or weighted batches take.
import { deepStrictEqual } from 'node:assert';
import { from } from 'rxjs';
import {
  classificationMetrics,
  moments,
  scanClassification,
  scanCovariance,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanQuantiles,
  smoothedMean,
  standardScaler,
  windowedMean,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toStored } from '../../src/statistics/index.js';
import { binWidth, upperEdgeOf } from '../../src/statistics/quantiles/keys.js';
import { assertClose, collect, plain } from '../support/assertions.js';
import { chunksOf, lastOf } from '../support/splits.js';
import { flat, layOut, layouts, normalFrom, randomFrom } from '../support/tensors.js';

const normal = normalFrom(1);
const random = randomFrom(2);
const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
const rowsOf = (rows: number, features: number, draw: () => number) =>
  Array.from({ length: rows }, () => Array.from({ length: features }, draw));
const tensorOf = (rows: number[][], Kind: any = Float64Array, layout: (typeof layouts)[number] = 'row-major') =>
  layOut(rows.flat(), [rows.length, rows[0].length], layout, Kind);

const NON_FINITE = [NaN, Infinity, -Infinity];
const EXTREMES = [0, -0, 5e-324, -1e-310, 1e-280, Number.MAX_VALUE, -1e300];
const around = (edge: number) => edge * (1 + pick([-2, -1, 0, 1, 2, 1e5, -1e5]) * Number.EPSILON);
const sketchEdge = () => pick([1, -1]) * around(upperEdgeOf(37_200 + Math.floor(100 * random()), binWidth(0.01)));

const draws: Record<string, () => number> = {
  'normal values': normal,
  'a huge offset': () => 1e12 + normal(),
  'NaN and Infinity': () => (random() < 0.02 ? pick(NON_FINITE) : normal()),
  'zeros and extremes': () => (random() < 0.3 ? pick(EXTREMES) : normal()),
  'values on the edges of bins': () => (random() < 0.5 ? sketchEdge() : around(Math.round(8 * normal()) / 4)),
};

const evenEdges = Array.from({ length: 17 }, (_, index) => index / 4 - 2);
const unevenEdges = [-Infinity, -1, -0.999, 0, 1e-9, 0.25, 1e12, 1e12 + 1];

for (const [name, draw] of Object.entries(draws)) {
  for (const nonFinite of ['propagate', 'skip'] as const) {
    test(`a long batch of ${name} fills the bins that short ones fill, under '${nonFinite}'`, async () => {
      const rows = rowsOf(9000, 2, draw);
      const long = chunksOf(rows, 4500).map((part) => tensorOf(part, Float64Array, pick([...layouts])));
      for (const operator of [scanQuantiles, (options) => scanDistribution({ ...options, maxBins: 128 })] as any[]) {
        const general = await lastOf(chunksOf(rows, 20), operator({ nonFinite, emit: 'last', groupBy: () => 'all' }));
        for (const emit of ['each', 'last']) {
          deepStrictEqual(
            toStored(await lastOf(long, operator({ nonFinite, emit }))).fields,
            toStored(general.all).fields,
          );
        }
        const paced = await lastOf(chunksOf(rows, 20), operator({ nonFinite, emit: 'last' }));
        deepStrictEqual([toStored(paced).fields, paced.skipped], [toStored(general.all).fields, general.all.skipped]);
      }
    });
  }

  test(`a histogram of ${name} counts what a comparison with each edge counts`, async () => {
    const values = rowsOf(10_000, 1, draw).flat();
    for (const edges of [evenEdges, unevenEdges]) {
      const { bins, below, above, nan } = await lastOf([values], scanHistogram({ edges, featureAxis: null }));
      const count = (holds: (value: number) => boolean) => values.filter(holds).length;
      const last = edges.at(-1)!;
      const isIn = (bin: number, value: number) =>
        value >= edges[bin] && (value < edges[bin + 1] || (value === last && edges[bin + 1] === last));
      assert.equal(
        [plain(bins), below, above, nan],
        [
          edges.slice(1).map((_, bin) => count((value) => isIn(bin, value))),
          count((value) => value < edges[0]),
          count((value) => value > last),
          count(Number.isNaN),
        ],
      );
    }
  });
}

const meanDraws = { ...draws, 'a constant': () => 0.1, 'two near values': () => pick([0.1, 0.1 + 2 ** -50]) };

for (const [name, draw] of Object.entries(meanDraws)) {
  test(`the mean of a long batch of ${name} is that of its moments, with weights, a mask or skipping`, async () => {
    const rows = rowsOf(9001, 5, draw).map((row) =>
      row.map((value) => (Number.isFinite(value) ? value % 1e30 : value)),
    );
    const [weights, mask] = [rows.map(random), rows.map(() => Number(random() < 0.8))];
    for (const Kind of [Float64Array, Float32Array]) {
      for (const options of [{}, { weight: weights }, { mask }, { weight: weights, mask }] as any[]) {
        for (const nonFinite of ['propagate', 'skip'] as const) {
          const batch = tensorOf(rows, Kind, pick([...layouts]));
          const wanted: any = moments(batch, { ...options, nonFinite });
          const callbacks = { weight: options.weight && (() => weights), mask: options.mask && (() => mask) };
          const found = flat(await lastOf([batch], windowedMean(2, { ...callbacks, featureAxis: -1, nonFinite })));
          found.forEach((mean, feature) => {
            const [exact, std] = [wanted.mean.get(feature), wanted.std.get(feature)];
            const isNear = std > 0 && Math.abs(mean - exact) <= 1e-14 * (Math.abs(exact) + std);
            assert.ok(Object.is(mean, exact) || isNear, `${mean}, not ${exact}`);
          });
        }
      }
    }
  });
}

test('numbers decay as batches of one value do', async () => {
  const values = Array.from({ length: 300 }, (_, index) => (index === 20 ? NaN : 1e6 + normal()));
  const batches = values.map((value) => [value]);
  for (const operator of [scanMoments, scanQuantiles, (options) => scanMoments({ ...options, order: 4 })] as any[]) {
    for (const decay of [0, 0.3, 0.99]) {
      const figuresOf = async (inputs: unknown[]) =>
        (await collect<any>(from(inputs).pipe(operator({ decay, featureAxis: null })))).map((stats) =>
          ['count', 'effectiveCount', 'mean', 'variance', 'min', 'max'].map((name) => stats[name] ?? 0),
        );
      assertClose(await figuresOf(values), await figuresOf(batches), 1e-13);
    }
  }
});

test('the mean of a long batch whose sum would overflow is finite', async () => {
  const batch = rowsOf(200, 4, () => 1e308).map((row, index) => (index % 2 ? row : row.map((value) => value / 2)));
  assertClose(flat(await lastOf([batch], windowedMean(2, { featureAxis: -1 }))), Array(4).fill(0.75e308));
});

const narrowDraws: Record<string, () => number> = {
  'values around 5': () => 5 + normal(),
  'a huge offset': () => 1e7 + 4 * normal(),
  'NaN and Infinity': () => (random() < 0.002 ? pick(NON_FINITE) : 5 + normal()),
};

for (const [name, draw] of Object.entries(narrowDraws)) {
  test(`the means of float32 tensors with ${name} are those of weighted ones, at every step`, async () => {
    for (const [rows, options] of [
      [1, {}],
      [9, { featureAxis: -1 }],
    ] as [number, object][]) {
      const inputs = Array.from({ length: 300 }, () => tensorOf(rowsOf(rows, 37, draw), Float32Array));
      for (const operator of [(more) => windowedMean(70, more), (more) => smoothedMean(0.9, more)] as any[]) {
        const meansWith = async (more) =>
          (await collect(from(inputs).pipe(operator({ ...options, ...more })))).map(flat);
        assertClose(await meansWith({}), await meansWith({ weight: () => 1 }));
      }
    }
  });

  test(`short batches of ${name} that wait for a result give the moments and covariance of the others`, async () => {
    const inputs = Array.from({ length: 150 }, () => tensorOf(rowsOf(3, 257, draw), Float32Array));
    for (const nonFinite of ['propagate', 'skip'] as const) {
      const paced = await collect<any>(from(inputs).pipe(scanMoments({ nonFinite, emit: { every: 50 } })));
      for (const [place, found] of paced.entries()) {
        const wanted = await lastOf(inputs.slice(0, 50 * (place + 1)), scanMoments({ nonFinite }));
        const results = (stats) => [stats.counts, stats.mean, stats.variance, stats.min, stats.skipped].map(flat);
        assertClose(results(found), results(wanted), 1e-13);
      }
    }
    const narrow = Array.from({ length: 200 }, () => tensorOf(rowsOf(3, 17, draw), Float32Array));
    const covarianceWith = async (emit) => flat((await lastOf(narrow, scanCovariance({ emit }))).covariance);
    const [found, wanted] = [await covarianceWith('last'), await covarianceWith('each')];
    found.forEach((value, place) =>
      assert.ok(Object.is(value, wanted[place]) || Math.abs(value - wanted[place]) < 1e-12),
    );
  });

  test(`one row of ${name} is scaled as it is within a long batch`, () => {
    const rows = rowsOf(400, 64, draw);
    const scaler = standardScaler(moments(rows, { nonFinite: 'skip' }), { clip: 2 });
    const byRow = rows.flatMap((row) => flat(scaler.transform(tensorOf([row]))));
    assertClose(byRow, flat(scaler.transform(tensorOf(rows))));
  });
}

/** In their own order, thousands of small terms would each be rounded to a large total. */
const sumFromSmallest = (terms: number[]) => [...terms].sort((a, b) => a - b).reduce((total, term) => total + term);

for (const classes of [128, 1001, 40_001]) {
  test(`the loss and Brier score of ${classes} logits are those of a plain softmax`, async () => {
    for (const [offset, spread] of [
      [0, 1],
      [1e9, 5],
      [0, 400],
    ]) {
      const logits = Array.from({ length: classes }, () => (random() < 0.1 ? -Infinity : offset + spread * normal()));
      const highest = logits.reduce((most, logit) => Math.max(most, logit));
      const target = logits.findIndex((logit) => logit > -Infinity && logit < highest);
      const powers = logits.map((logit) => Math.exp(logit - highest));
      const sum = sumFromSmallest(powers);
      const brier = sumFromSmallest(powers.map((power, index) => (power / sum - Number(index === target)) ** 2));
      const stats = await lastOf(
        [{ predictions: [logits], targets: [target] }],
        scanClassification({ from: 'logits' }),
      );
      const found: any = classificationMetrics(stats);
      assertClose([found.logLoss, found.brier], [highest - logits[target] + Math.log(sum), brier], 1e-13);
    }
  });
}

test('a NaN among many logits makes the loss NaN, and +Infinity takes all the probability', async () => {
  const lossWith = async (special: number) => {
    const predictions = [Array.from({ length: 301 }, (_, index) => (index === 300 ? special : normal()))];
    const stats = await lastOf([{ predictions, targets: [300] }], scanClassification({ from: 'logits' }));
    return (classificationMetrics(stats) as any).logLoss;
  };
  assertClose([await lossWith(NaN), await lossWith(Infinity)], [NaN, 0]);
});

test('a mean that was emitted does not change when its window moves on', async () => {
  const inputs = Array.from({ length: 200 }, (_, step) => Float32Array.of(step, -step));
  const means = await collect(from(inputs).pipe(windowedMean(3)));
  assert.equal(
    means.slice(2).map(flat),
    inputs.slice(1, -1).map((input) => [...input]),
  );
});

test('the means of a tall batch stay right where weight times value underflows', async () => {
  for (const [weight, unit] of [
    [2 ** -800, 2 ** -400],
    [2 ** -1070, 1 + 2 ** -20],
  ]) {
    const rows = Array.from({ length: 16 }, (_, row) => [(row + 1) * unit, 3]);
    const options = { featureAxis: -1, weight: () => weight };
    for (const mean of [windowedMean(2, options), smoothedMean(0.5, options)]) {
      const [varied, constant] = plain(await lastOf([rows], mean)) as number[];
      assertClose([varied / unit, constant], [8.5, 3]);
    }
  }
});

test.run();

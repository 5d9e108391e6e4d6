import { readFileSync } from 'node:fs';
import { lastValueFrom, map, of } from 'rxjs';
import {
  classificationMetrics,
  combineStats,
  confidenceInterval,
  moments,
  momentsFrom,
  parseStats,
  scanClassification,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanQuantiles,
  scanRegression,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { criticalT, studentPValue } from '../../src/statistics/intervals/student.js';
import { assertClose, assertThrows, collect, plain } from '../support/assertions.js';
import { coverageOf, diceFrom, populations } from '../support/coverage.js';

const cases = JSON.parse(readFileSync('test/statistics/fixtures/uncertainty-cases.json', 'utf8'));

const summarize = (input: unknown, operator: any): Promise<any> => lastValueFrom(of(input).pipe(operator));
const endsOf = (stats: any, options?: any) => {
  const { low, high }: any = confidenceInterval(stats, options);
  return [plain(low), plain(high)];
};
const pooled = { featureAxis: null } as const;
const repeat = <T>(value: T, times: number): T[] => Array(times).fill(value);
const exactOf = (hits: number, count: number) =>
  cases.proportions.find((found) => found.hits === hits && found.count === count && found.level === 0.95).interval;

/** From `[target, predicted, times]`. */
function classify(cells: number[][], options: any) {
  const column = (place: number) => cells.flatMap((cell) => repeat(cell[place], cell[2]));
  return summarize({ targets: column(0), predictions: column(1) }, scanClassification({ from: 'labels', ...options }));
}

test("a mean, a bias and an MAE have SciPy's t interval", async () => {
  for (const { values, levels } of cases.samples) {
    const errors = await summarize({ predictions: values, targets: values.map(() => 0) }, scanRegression());
    for (const { level, mean, absolute } of levels) {
      assertClose(endsOf(moments(values, pooled), { level }), mean, 1e-11);
      assertClose(endsOf(errors, { level, metric: 'bias' }), mean, 1e-11);
      assertClose(endsOf(errors, { level }), [Math.max(0, absolute[0]), absolute[1]], 1e-11);
    }
  }
});

test("Student's t agrees with SciPy, from a fraction of a degree of freedom to 10¹²", () => {
  for (const { degrees, t, pValue, critical } of cases.student) {
    const tolerance = degrees > 1e6 ? 1e-7 : 1e-10;
    assertClose(studentPValue(t, degrees), pValue, tolerance * Math.max(1, t ** 3), `${t}, ${degrees}`);
    const found = [0.6, 0.95, 0.999].map((level) => criticalT(level, degrees));
    assertClose(found, critical, tolerance, `${degrees}`);
  }
});

test("a mean of 0s and 1s has SciPy's exact interval", () => {
  for (const { hits, count, level, interval } of cases.proportions) {
    const mean = hits / count;
    const stats =
      count > 1e6
        ? momentsFrom({ count, mean, variance: mean * (1 - mean), min: 0, max: 1 })
        : moments([...repeat(1, hits), ...repeat(0, count - hits)], pooled);
    assertClose(endsOf(stats, { level }), interval, 1e-9, `${hits} of ${count}`);
  }
});

test('scores that only reach 0 and 1 are no proportion', () => {
  const [low, high] = endsOf(moments([0, 0.5, 1], pooled));
  assertClose([low, high], [0.5 - 4.302652729749464 / Math.sqrt(12), 0.5 + 4.302652729749464 / Math.sqrt(12)], 1e-9);
});

test("a quantile has the interval of SciPy's quantile_test, and a sketch one just around it", async () => {
  for (const { values, levels } of cases.samples) {
    const distribution = await summarize(values, scanDistribution(pooled));
    const sketch = await summarize(values, scanQuantiles(pooled));
    for (const { level, quantiles } of levels) {
      for (const [quantile, [lowest, highest]] of quantiles) {
        const expected = [lowest ?? -Infinity, highest ?? Infinity];
        assert.equal(endsOf(distribution, { level, quantile }), expected);
        const [low, high] = endsOf(sketch, { level, quantile });
        assert.ok(low <= expected[0] && high >= expected[1]);
        assertClose([low, high], expected, 2.1 * sketch.relativeError);
      }
    }
  }
});

test('the metrics that are proportions have their exact intervals', async () => {
  const stats = await classify([[0, 0, 148], [1, 1, 1], [1, 0, 29], [0, 2, 22]], { classes: 3 }); // prettier-ignore
  assertClose(endsOf(stats), exactOf(149, 200), 1e-9);
  for (const metric of ['precision', 'recall', 'f1']) {
    assertClose(endsOf(stats, { metric, average: 'micro' }), exactOf(149, 200), 1e-9);
  }
  assertClose(endsOf(stats, { metric: 'recall', average: 'weighted' }), exactOf(149, 200), 1e-9);
  const ofClass1 = (metric: string) => endsOf(stats, { metric, average: null }).map((ends) => ends[1]);
  assertClose(ofClass1('recall'), exactOf(1, 30), 1e-9);
  assertClose(ofClass1('iou'), exactOf(1, 30), 1e-9);
  const asF1 = exactOf(1, 30).map((iou) => (2 * iou) / (1 + iou));
  assertClose(ofClass1('f1'), asF1, 1e-9);
});

test('top-k accuracy is a proportion', async () => {
  const input = { predictions: repeat([3, 2, 1], 200), targets: [...repeat(1, 149), ...repeat(2, 51)] };
  const stats = await summarize(input, scanClassification({ from: 'logits', topK: [2] }));
  assertClose(endsOf(stats, { metric: 'top2' }), exactOf(149, 200), 1e-9);
});

test('every metric of every task lies inside its interval, which a file and a merge keep', async () => {
  const { uniform, normal } = diceFrom(1);
  const targets = Array.from({ length: 60 }, () => Math.floor(3 * uniform()));
  const bits = targets.map((target) => [0, 1, 2].map((index) => Number(index === target)));
  const predictions = bits.map((row) => row.map((bit) => 2 * bit - 1 + normal()));
  const tasks = [
    [{ predictions, targets }, {}],
    [{ predictions, targets }, { ignore: 2 }],
    [{ predictions, targets: bits }, { task: 'multilabel' }],
    [{ predictions: predictions.map(([score]) => score), targets: bits.map(([bit]) => bit) }, {}],
  ] as const;
  for (const [input, options] of tasks) {
    const stats = await summarize(input, scanClassification({ from: 'logits', ...options }));
    for (const metric of ['precision', 'recall', 'f1', 'iou', 'auroc'] as const) {
      for (const average of [undefined, 'macro', 'weighted', 'micro'] as const) {
        const { value, low, high }: any = confidenceInterval(stats, { metric, average });
        assert.is(value, classificationMetrics(stats, { average })[metric]);
        assert.ok(low > 0.2 && low < value && value <= high && high <= 1, `${metric}, ${average}: ${low} to ${high}`);
      }
    }
    const options1 = { metric: 'f1', average: 'macro' };
    assert.equal(endsOf(parseStats(serializeStats(stats)), options1), endsOf(combineStats(stats), options1));
  }
});

test('past 1,024 classes, where no matrix is kept, the interval is much the same', async () => {
  const cells = [0, 1, 2, 3].flatMap((target) => [0, 1, 2, 3].map((predicted) => [target, predicted, target === predicted ? 200 : 20])); // prettier-ignore
  const [few, many] = [await classify(cells, { classes: 4 }), await classify(cells, { classes: 1025 })];
  for (const metric of ['f1', 'matthews']) assertClose(endsOf(many, { metric }), endsOf(few, { metric }), 0.01);
});

test("drawn intervals of a large sample are the normal ones, also at a level past the draws' reach", async () => {
  // Each recall is a proportion of its own: the std of their mean is √(0.8 · 0.2 / 10,000).
  const stats = await classify([[0, 0, 4000], [0, 1, 1000], [1, 1, 4000], [1, 0, 1000]], { classes: 2 }); // prettier-ignore
  for (const [level, z] of [[0.95, 1.96], [0.99999, 4.417]] /* prettier-ignore */) {
    const [low, high] = endsOf(stats, { metric: 'balancedAccuracy', level });
    assertClose([0.8 - low, high - 0.8], [0.004 * z, 0.004 * z], 0.1);
  }
});

test('the scale of the weights does not matter, and uneven ones widen an interval', async () => {
  const [{ values, levels }] = cases.samples.slice(-1);
  const weighted = async (weight: any) => endsOf(await summarize(values, scanMoments({ ...pooled, weight })));
  assertClose(await weighted(() => 1000), levels[1].mean, 1e-11);
  const [low, high] = await weighted(() => values.map((_, index) => (index < 20 ? 1000 : 1)));
  assert.ok(high - low > 3 * (levels[1].mean[1] - levels[1].mean[0]));
});

test('it can be handed to map, and gives intervals by feature and by key', async () => {
  const inputs = [0, 1].map((first) => ({ loss: 2 + first, marks: [[first, 1]] }));
  const [one, two] = await collect(of(...inputs).pipe(scanMoments(), map(confidenceInterval)));
  assert.equal(one.loss, { value: 2, low: -Infinity, high: Infinity });
  assertClose(plain(two.marks.low), [1 - Math.sqrt(0.975), Math.sqrt(0.025)], 1e-9);
});

test('with no samples, a NaN or an unknown count, the ends are NaN', async () => {
  const none = { value: NaN, low: NaN, high: NaN };
  const masked = { ...pooled, mask: () => 0 };
  assert.equal(confidenceInterval(await summarize([1], scanMoments(masked))), none);
  assert.equal(confidenceInterval(await summarize([1], scanDistribution(masked))), none);
  assert.equal(confidenceInterval(await summarize({ predictions: 1, targets: 1 }, scanRegression(masked))), none);
  const noLabels = await classify([[0, 0, 1]], { classes: 2, mask: () => 0 });
  for (const metric of ['accuracy', 'f1', 'kappa'] as const)
    assert.equal(confidenceInterval(noLabels, { metric }), none);
  assert.equal(confidenceInterval(moments([1, NaN], pooled)), none);
  assert.equal(confidenceInterval(momentsFrom({ mean: 1, std: 2 })), { ...none, value: 1 });
});

test('what has no interval is an error that lists the choices', async () => {
  const labels = await classify([[0, 0, 1]], { classes: 3 });
  const errors = await summarize({ predictions: 1, targets: 1 }, scanRegression());
  const histogram = await summarize(1, scanHistogram({ edges: [0, 2] }));
  const fails = (stats: any, options: any, name: string, ...facts: string[]) =>
    assertThrows(() => confidenceInterval(stats, options), name, 'confidenceInterval', ...facts);
  fails(labels, { metric: 'logLoss' }, 'RangeError', "'accuracy', 'balancedAccuracy'", 'logLoss');
  fails(labels, { metric: 'auroc' }, 'RangeError', 'curves: true');
  fails(labels, { average: 'macro' }, 'TypeError', 'precision, recall, f1');
  fails(errors, { metric: 'rmse' }, 'RangeError', "'mae', 'bias'");
  fails(moments(1), { quantile: 0.9 }, 'TypeError', "'moments'", 'quantile', 'the options are level');
  fails({ latency: histogram }, undefined, 'TypeError', 'latency', "'distribution'", "'histogram'");
  fails(classificationMetrics(labels), undefined, 'TypeError', 'expected a snapshot');
  for (const level of [0, 1, -1, NaN]) fails(errors, { level }, 'RangeError', 'above 0 and below 1');
  fails(errors, { level: 95 }, 'RangeError', '95 / 100');
  fails(errors, 0.9, 'TypeError', '{level: 0.9}');
});

// With so few trials a true 95 % shows as 90 % once in 700 times. The benchmark holds each population to 92 %.
test('intervals hold the truth, and are not much wider than they need be', () => {
  const names = /^(mean, marks of 50|median|macro f1, 3 classes|matthews, 5|auroc, 0.76)/;
  for (const population of populations.filter(({ name }) => names.test(name))) {
    for (const weighing of ['equal', 'uneven', 'decayed'] as const) {
      const { covered, width } = coverageOf(population, { size: 100, trials: 200, seed: 1, weighing });
      assert.ok(covered >= 0.9 && width < 1.5, `${population.name}, ${weighing}: ${covered}, ${width}`);
    }
  }
});

test('a percentage in place of the options is refused, and the indexes of map are not', () => {
  const stats = moments([[1], [2]], { featureAxis: null });
  assert.is([stats, stats, stats].map(confidenceInterval).length, 3);
  assertThrows(() => confidenceInterval(stats, 99 as never), 'TypeError', 'pass {level: 99 / 100}');
});

test.run();

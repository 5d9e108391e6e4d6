import { readFileSync } from 'node:fs';
import { from, map, of } from 'rxjs';
import {
  calibrationCurve,
  classificationMetrics,
  combineStats,
  confusionMatrix,
  parseStats,
  precisionRecallCurve,
  rocCurve,
  scanClassification,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { chunksOf, lastOf } from '../support/splits.js';
import { layOut, normalFrom, randomFrom } from '../support/tensors.js';

const cases = JSON.parse(readFileSync('test/operators/fixtures/evaluation-cases.json', 'utf8'), (_, value) =>
  value === 'Infinity' ? Infinity : value,
);

const evaluate = (predictions, targets, options) => lastOf([{ predictions, targets }], scanClassification(options));
const metricsOf = async (predictions, targets, options, average?): Promise<any> =>
  classificationMetrics(await evaluate(predictions, targets, options), { average });
const refuses = (predictions, targets, options, name: string, ...facts: string[]) =>
  assertFails(of({ predictions, targets }).pipe(scanClassification(options)), name, 'input 0', ...facts);

function assertValues(found, expected, place = '') {
  for (const [name, result] of Object.entries(expected))
    assertClose(plain(found[name]), result, 1e-9, `${place} ${name}`);
}

for (const { name, options, predictions, targets, weight, ...expected } of cases.classification) {
  test(`the metrics agree with scikit-learn: ${name}`, async () => {
    const inputs = chunksOf([...targets.keys()], 7).map((rows) => ({
      predictions: rows.map((row) => predictions[row]),
      targets: rows.map((row) => targets[row]),
      weights: rows.map((row) => weight?.[row]),
    }));
    const weighting = weight && { weight: ({ weights }) => weights };
    const stats: any = parseStats(
      serializeStats(await lastOf(inputs, scanClassification({ ...options, ...weighting }))),
    );
    assertValues(classificationMetrics(stats), expected.overall);
    for (const [average, values] of expected.averages) {
      assertValues(classificationMetrics(stats, { average }), values, average);
    }
    assertClose(plain(confusionMatrix(stats)), expected.confusion, 1e-9);
    if (expected.calibration) assertValues(calibrationCurve(stats), expected.calibration);
    const { roc, precisionRecall, calibration } = expected.curvesOfClass1 ?? {};
    if (roc) assertValues(rocCurve(stats, { class: 1 }), roc, 'roc');
    if (precisionRecall) assertValues(precisionRecallCurve(stats, { class: 1 }), precisionRecall, 'precision-recall');
    if (calibration) assertValues(calibrationCurve(stats, { class: 1 }), calibration, 'calibration');
  });
}

test('a class that never occurs is left out of averages, and one that is never predicted is not', async () => {
  const options = { from: 'labels', classes: 5 };
  assertValues(await metricsOf([0, 1, 1, 1, 0], [0, 0, 1, 1, 1], options), { f1: 7 / 12 });
  assertValues(await metricsOf([0, 1, 1, 1, 0], [0, 0, 1, 1, 1], options, null), { f1: [0.5, 2 / 3, NaN, NaN, NaN] });
  assertValues(await metricsOf([0, 0, 1, 1], [0, 0, 1, 2], options), { f1: 5 / 9, precision: 0.5 });
});

test('an ignored class stays out of every average, even once it is predicted', async () => {
  const sample = [[2, 1, 0, 2, 2], [0, 1, 1, 2, 2], { from: 'labels', classes: 3, ignore: 0 }] as const;
  assertValues(await metricsOf(...sample), { recall: 0.75, iou: 0.75, count: 4 });
  assertValues(await metricsOf(...sample, 'micro'), { precision: 1, recall: 0.75 });
  assertValues(await metricsOf(...sample, null), { recall: [NaN, 0.5, 1] });
});

test('logits that look like probabilities are still logits', async () => {
  const inputs = [
    { predictions: [0.2, 0.4], targets: [1, 1] },
    { predictions: [-2, 0.1], targets: [0, 0] },
  ];
  assertValues(classificationMetrics(await lastOf(inputs, scanClassification({ from: 'logits' }))), {
    auroc: 1,
    accuracy: 0.75,
  });
});

test('tiny, tied and certain probabilities are ranked and binned exactly', async () => {
  const options = { from: 'probabilities', calibrationBins: 10 };
  assertValues(await metricsOf([0.001, 0.003, 0.002, 0.004], [0, 1, 0, 1], options), {
    auroc: 1,
    averagePrecision: 1,
  });
  const tied = await evaluate([0.3, 0.3, 0.7, 0.7, 0.9], [0, 1, 0, 1, 1], options);
  assertValues(classificationMetrics(tied), { auroc: 2 / 3, averagePrecision: 34 / 45, aurocError: 0 });
  assert.equal(plain(rocCurve(tied).thresholds), [Infinity, 0.9, 0.7, 0.3]);
  assertValues(await metricsOf([0.92, 0.92, 1], [1, 1, 0], options), { calibrationError: 0.28, brier: 0.3376 });
});

test('logits whose probabilities round to 0 or 1 keep their order and their loss', async () => {
  const logits = [800, 900, -800, -900].map((logit) => [0, logit, -2000]);
  const found = await metricsOf(logits, [0, 1, 1, 0], { from: 'logits' }, null);
  assertValues(found, { auroc: [0.75, 0.75, NaN], logLoss: 400 });
});

test('ties go to the lowest index, and a class that is ruled out is ordinary', async () => {
  const logits = [
    [1, 1, 1],
    [1, 1, 1],
    [-Infinity, 0, -Infinity],
    [0, Infinity, 0],
  ];
  assertValues(await metricsOf(logits, [0, 2, 1, 1], { from: 'logits', topK: [2] }), {
    accuracy: 0.75,
    top2: 0.75,
    logLoss: Math.log(3) / 2,
  });
});

test('a NaN score is never a hit: it shows, is skipped or is refused', async () => {
  for (const [predictions, from] of [
    [
      [
        [NaN, 0],
        [1, 0],
      ],
      'logits',
    ],
    [
      [
        [1, NaN],
        [1, 0],
      ],
      'probabilities',
    ],
    [[NaN, 0], 'labels'],
    [[NaN, -1], 'logits'],
  ]) {
    const options = { from, classes: 2 };
    assertValues(await metricsOf(predictions, [0, 0], options), { count: 2, accuracy: NaN, f1: NaN });
    const skipping = await evaluate(predictions, [0, 0], { ...options, nonFinite: 'skip' });
    assert.equal([skipping.count, skipping.skipped, classificationMetrics(skipping).accuracy], [1, 1, 1]);
    await refuses(predictions, [0, 0], { ...options, nonFinite: 'error' }, 'RangeError', 'sample 0', "'skip'");
    assertValues(await metricsOf(predictions, [0, 0], { ...options, mask: () => [0, 1] }), { count: 1, accuracy: 1 });
  }
});

test('tokens with padding, pixels with a void label and one-hot targets equal the plain rows', async () => {
  const random = randomFrom(1);
  const rows = Array.from({ length: 12 }, () => [random(), random(), random()]);
  const targets = rows.map((_, row) => (row % 5 === 4 ? -1 : row % 3));
  const kept = (list) => list.filter((_, row) => targets[row] >= 0);
  const expected = await metricsOf(kept(rows), kept(targets), { from: 'logits' });
  const ignoring = (ignore) => targets.map((target) => (target < 0 ? ignore : target));

  const tokens = layOut(rows.flat(), [3, 4, 3], 'column-major');
  assertValues(await metricsOf(tokens, chunksOf(ignoring(-100), 4), { from: 'logits', ignore: -100 }), expected);
  const planes = chunksOf(rows, 6).flatMap((image) => [0, 1, 2].flatMap((channel) => image.map((row) => row[channel])));
  for (const shape of [
    [2, 2, 3],
    [2, 1, 2, 3],
  ]) {
    const voids = { data: Uint8Array.from(ignoring(255)), shape };
    assertValues(
      await metricsOf({ data: planes, shape: [2, 3, 2, 3] }, voids, { from: 'logits', classAxis: 1, ignore: 255 }),
      expected,
    );
  }
  const oneHot = kept(targets).map((target) => [0, 1, 2].map((index) => Number(index === target)));
  assertValues(await metricsOf(kept(rows), oneHot, { from: 'logits' }), expected);
});

test('a column of scores is binary, with targets as a list or a column', async () => {
  for (const targets of [
    [1, 0],
    [[1], [0]],
    [true, false],
  ]) {
    const stats = await evaluate([[0.9], [0.6]], targets, { from: 'probabilities' });
    assert.equal(
      [stats.task, plain(confusionMatrix(stats))],
      [
        'binary',
        [
          [0, 1],
          [0, 1],
        ],
      ],
    );
  }
});

test('past 1,024 classes there is no matrix, and the values are the same', async () => {
  const [predictions, targets] = [
    [0, 1, 1, 2, 0],
    [0, 1, 2, 2, 1],
  ];
  const large = await evaluate(predictions, targets, { from: 'labels', classes: 250_000 });
  assertValues(classificationMetrics(large), await metricsOf(predictions, targets, { from: 'labels', classes: 3 }));
  assertThrows(() => confusionMatrix(large), 'RangeError', '1024', 'average: null');
});

test('binned scores stay within aurocError of the exact AUROC, however they are split', async () => {
  const normal = normalFrom(5);
  const samples = Array.from({ length: 200_000 }, (_, at) => ({ target: Number(at % 500 === 0), score: normal() - 7 }));
  for (const sample of samples) sample.score += 1.5 * sample.target;
  let [negatives, pairs] = [0, 0];
  for (const { target } of samples.toSorted((a, b) => a.score - b.score)) {
    if (target === 1) pairs += negatives;
    else negatives += 1;
  }
  const summarize = (some: typeof samples) =>
    evaluate(
      some.map(({ score }) => score),
      some.map(({ target }) => target),
      { from: 'logits' },
    );
  const whole = await summarize(samples);
  const { auroc, aurocError } = classificationMetrics(whole) as any;
  assert.ok(aurocError > 0 && aurocError < 0.002 && Math.abs(auroc - pairs / (400 * negatives)) <= aurocError);
  const parts = await Promise.all(chunksOf(samples.toReversed(), 30_001).map(summarize));
  assert.equal(rocCurve(parts.reduce((a, b) => combineStats(a, b))), rocCurve(whole));
});

test('accuracy for each source over its last samples is one operator', async () => {
  const inputs = [0, 1, 1].map((label) => ({ predictions: [label, 0], targets: [1, 1], source: ['web', 'books'] }));
  const operator = scanClassification({
    from: 'labels',
    classes: 2,
    groupBy: ({ source }: any) => source,
    window: { samples: 2 },
  });
  const values: any[] = await collect(from(inputs).pipe(operator, map(classificationMetrics)));
  assert.equal(
    values.map((one) => [one['web/accuracy'], one['books/accuracy']]),
    [
      [0, 0],
      [0.5, 0],
      [1, 0],
    ],
  );
});

test('keys that the settings cannot give are left out', async () => {
  const keysOf = async (predictions, options) =>
    Object.keys(await metricsOf(predictions, [[1, 0]], { ...options, task: 'multilabel' }));
  assert.equal(await keysOf([[1, 0]], { from: 'labels' }), ['count', 'accuracy', 'precision', 'recall', 'f1', 'iou']);
  assert.equal((await keysOf([[1, 0]], { from: 'logits', curves: false })).slice(6), [
    'logLoss',
    'perplexity',
    'brier',
    'calibrationError',
  ]);
});

test('a bare class in place of options is refused by the curves, not ignored', async () => {
  const stats = await evaluate([[1, 2, 3]], [2], { from: 'logits' });
  for (const curve of [rocCurve, precisionRecallCurve, calibrationCurve]) {
    assertThrows(() => curve(stats, 2 as never), 'TypeError', curve.name, '{class: 2}');
  }
});

test('bad input names the sample and the cure', async () => {
  await refuses([0.5, 2.5], [0, 1], { from: 'probabilities' }, 'RangeError', '2.5', 'sample 1', "from: 'logits'");
  await refuses(
    [
      [1, 0],
      [0, 1],
    ],
    [1, 2],
    { from: 'logits' },
    'RangeError',
    'sample 1',
    'subtract 1',
  );
  await refuses(
    [
      [
        [1, 0],
        [0, 1],
      ],
    ],
    [[1, -100]],
    { from: 'logits', classAxis: -1 },
    'RangeError',
    'sample [0, 1]',
    'ignore: -100',
  );
  await refuses(
    [
      [1, 0],
      [0, 1],
    ],
    [1, 0, 1],
    { from: 'logits' },
    'ShapeError',
    '[2]',
    '[3]',
    'one target for each',
  );
  const pixels = { data: new Float32Array(60), shape: [1, 3, 4, 5] };
  const labels = { data: new Uint8Array(20), shape: [1, 4, 5] };
  for (const classes of [3, undefined])
    await refuses(pixels, labels, { from: 'logits', classes }, 'ShapeError', 'classAxis: 1');
  await refuses([[1, 0]], [0], { from: 'logits', task: 'binary' }, 'ShapeError', "task: 'multiclass'");
  await refuses([[1, 0]], [[0.9, 0.1]], { from: 'logits' }, 'RangeError', 'one-hot', 'argMax');
  await refuses([0.4], [0], { from: 'labels', classes: 2 }, 'RangeError', '0.4', "'probabilities'");
  await refuses(['cat'], ['cow'], { from: 'labels', classes: ['cat', 'dog'] }, 'RangeError', '"cow"', '"cat", "dog"');
  await assertFails(
    of({ ys: [1] }).pipe(scanClassification({ from: 'logits' }) as any),
    'TypeError',
    'predictions: (input) =>',
  );
  assertThrows(() => scanClassification({} as any), 'TypeError', 'from', "'logits'");
  assertThrows(() => scanClassification({ from: 'labels' }), 'TypeError', 'classes');
});

test('parts with other classes or settings neither merge nor resume', async () => {
  const part = (options, scores = [1, 0]) => evaluate([scores], [0], { from: 'logits', ...options });
  const first = await part({});
  for (const [other, fact] of [
    [await part({}, [1, 0, 0]), 'classes: 3'],
    [await part({ topK: [1] }), 'topK: [1]'],
    [await part({ classes: ['b', 'a'] }), '["b","a"]'],
  ]) {
    assertThrows(() => combineStats(first, other), 'RangeError', fact, 'same options');
  }
  assertThrows(() => scanClassification({ from: 'probabilities', resumeFrom: first }), 'RangeError', 'from logits');
  await refuses([[1, 0, 0]], [0], { from: 'logits', resumeFrom: first }, 'ShapeError', '2 classes');
});

test('two columns of scores are not taken for twice the samples of a binary task', async () => {
  const scores = [[0.8, 0.2], [0.3, 0.7], [0.6, 0.4], [0.9, 0.1]]; // prettier-ignore
  const oneHot = [0, 1, 1, 0].map((target) => [1 - target, target]);
  const binary = { from: 'probabilities', task: 'binary' };
  await refuses(scores, oneHot, binary, 'ShapeError', "task: 'multiclass'", "average: 'binary'", '[4, 2, 1]');
  const advised = await metricsOf(scores, oneHot, { ...binary, task: 'multiclass', classAxis: 1 }, 'binary');
  assertValues(advised, { count: 4, f1: 2 / 3 });
  const asSamples = scores.map((row) => row.map((score) => [score]));
  assertValues(await metricsOf(asSamples, oneHot, binary), { count: 8, f1: 0.75 });

  const channelsFirst = (rows) => [[0, 1].map((column) => rows.map((row) => row[column]))];
  await refuses(channelsFirst(scores), channelsFirst(oneHot), binary, 'ShapeError', 'classAxis: 1');
});

test('one-hot labels are not taken for samples, but a square of class indexes is', async () => {
  const oneHot = (labels) => labels.map((label) => [0, 1, 2].map((index) => Number(index === label)));
  const options = { from: 'labels', classes: 3 };
  await refuses(oneHot([0, 2]), oneHot([1, 2]), options, 'ShapeError', 'argMax', 'axis 1');
  assertValues(await metricsOf([[0, 2, 1]], [[0, 0, 1]], options), { count: 3, accuracy: 2 / 3 });
});

test('multilabel images that may have their channels first need classAxis', async () => {
  const masks = { data: new Uint8Array(2 * 3 * 8 * 8), shape: [2, 3, 8, 8] };
  const options = { from: 'labels', task: 'multilabel' };
  await refuses(masks, masks, options, 'ShapeError', 'classAxis', '[2, 3, 8, 8]');
  assert.is((await evaluate(masks, masks, { ...options, classAxis: 1 })).classes, 3);
});

test('scores whose targets fit either axis need classAxis, unless an earlier input has shown it', async () => {
  const scores = [[[0, 9], [1, 2]]]; // prettier-ignore
  await refuses(scores, [[1, 0]], { from: 'logits' }, 'ShapeError', 'classAxis', '[1, 2, 2]');
  assertValues(await metricsOf(scores, [[1, 0]], { from: 'logits', classAxis: 1 }), { accuracy: 1 });
  assertValues(await metricsOf(scores, [[1, 0]], { from: 'logits', classAxis: -1 }), { accuracy: 0.5 });

  const shorter = { predictions: [[[0, 9]]], targets: [[1]] };
  const inputs = [shorter, { predictions: scores, targets: [[1, 0]] }];
  assert.is((await lastOf(inputs, scanClassification({ from: 'logits' }))).count, 3);
});

test('binary sequences may come to have two steps', async () => {
  const inputs = [
    { predictions: [[0.1, 0.9, 0.9]], targets: [[0, 1, 1]] },
    { predictions: [[0.1, 0.9]], targets: [[0, 1]] },
  ];
  assert.is((await lastOf(inputs, scanClassification({ from: 'probabilities', task: 'binary' }))).count, 5);
});

test('an option that the task has no use for is an error', async () => {
  const refusesAtOnce = (options, ...facts: string[]) =>
    assertThrows(() => scanClassification(options), 'TypeError', ...facts);
  refusesAtOnce({ from: 'logits', task: 'multiclass', threshold: 0.5 }, 'threshold', 'multiclass');
  for (const task of ['binary', 'multilabel']) refusesAtOnce({ from: 'logits', task, topK: [2] }, 'topK', task);
  for (const option of [{ threshold: 0 }, { topK: [2] }, { calibrationBins: 5 }, { curves: true }]) {
    refusesAtOnce({ from: 'labels', classes: 3, ...option }, Object.keys(option)[0], "'labels'");
  }
  await refuses([[1, 2]], [1], { from: 'logits', threshold: 0.9 }, 'TypeError', 'threshold', 'multiclass');
  await refuses([1, 2], [1, 0], { from: 'logits', topK: [2] }, 'TypeError', 'topK', 'binary');
});

test('past 4,096 scores, every snapshot has the curve of one pass over its samples', async () => {
  const normal = normalFrom(8);
  const samples = Array.from({ length: 4600 }, (_, at) => ({ predictions: [normal()], targets: [at % 2] }));
  const snapshots: any[] = await collect(from(samples).pipe(scanClassification({ from: 'logits' })));
  for (const length of [4096, 4097, 4200, 4600]) {
    const some = samples.slice(0, length);
    const whole = { predictions: some.flatMap((one) => one.predictions), targets: some.flatMap((one) => one.targets) };
    // With weights, the bins are kept to their limit at once.
    const expected: any = await lastOf([whole], scanClassification({ from: 'logits', weight: () => 1 }));
    assert.equal(rocCurve(snapshots[length - 1]), rocCurve(expected));
    assert.ok(rocCurve(expected).thresholds.size <= 4097);
  }
});

test.run();

// What a hurried user writes gives the right answer, or an error that names the choice.
import { concatWith, filter, from, lastValueFrom, merge, NEVER, of, Subject, VirtualTimeScheduler } from 'rxjs';
import {
  classificationMetrics,
  combineStats,
  confusionMatrix,
  defineStatistic,
  detectSpikes,
  earlyStopping,
  fromLoop,
  mergeStats,
  moments,
  parseStats,
  RunningMoments,
  scanClassification,
  scanCovariance,
  scanMoments,
  scanRegression,
  scanStats,
  serializeStats,
  smoothedMean,
  toFeatures,
  windowedMean,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';

const last = (inputs: unknown[], operator): Promise<any> => lastValueFrom(from(inputs).pipe(operator));
const entry = (phase: string | undefined, metrics: object, epoch = 0) => ({ step: 0, epoch, phase, metrics });
const twoEpochs = [
  entry('batch', { loss: 1, acc: 0 }),
  entry('batch', { loss: 3, acc: 0 }),
  entry('epoch', { loss: 2, acc: 0, val_loss: 10 }),
  entry('batch', { loss: 5, acc: 1 }, 1),
  entry('batch', { loss: 7, acc: 1 }, 1),
  entry('epoch', { loss: 6, acc: 1, val_loss: 20 }, 1),
];
const clockAt = (time: number) => ({ now: () => time });

test('select takes the name of a metric, or of a field', async () => {
  assert.equal(await collect(from(twoEpochs).pipe(windowedMean(2, { select: 'loss' }))), [1, 2, 4, 6]);
  assert.equal(
    await collect(of({ loss: 2 }, { text: 'a' }, { loss: 4 }).pipe(windowedMean(2, { select: 'loss' }))),
    [2, 3],
  );
  await assertFails(of(1).pipe(scanMoments({ select: 'loss' as never })), 'TypeError', '"loss"', 'leave select out');
});

const selecting = {
  windowedMean: (select) => windowedMean(2, { select }),
  smoothedMean: (select) => smoothedMean(0.5, { select, emit: 'last' }),
  scanMoments: (select) => scanMoments({ select }),
  scanStats: (select) => scanStats({ of: (value: number) => value, merge: Math.max }, { select }),
  detectSpikes: (select) => detectSpikes({ select }),
  earlyStopping: (select) => earlyStopping({ select, patience: 9, mode: 'max' }),
};

for (const [name, operator] of Object.entries<any>(selecting)) {
  test(`${name} fails and lists the names if nothing was ever selected, and at once for a near miss`, async () => {
    for (const select of ['f1', (input) => input.metrics.accuracy]) {
      await assertFails(from(twoEpochs).pipe(operator(select)), 'TypeError', name, '"acc"', '"val_loss"');
    }
    for (const [typed, meant] of [
      ['accuracy', 'acc'],
      ['val/loss', 'val_loss'],
      ['valLoss', 'val_loss'],
      ['Loss', 'loss'],
    ]) {
      const endless$ = merge(from(twoEpochs), new Subject());
      await assertFails(endless$.pipe(operator(typed)), 'TypeError', `select: "${meant}"`);
    }
    assert.equal(await collect(of().pipe(operator('f1'))), []);
  });
}

test('a record of nothing but misspelt metrics, and a pair that never came, fail too', async () => {
  await assertFails(
    from(twoEpochs).pipe(scanMoments({ select: (e: any) => ({ f1: e.metrics.f1 }) })),
    'TypeError',
    '"acc"',
  );
  const pairs$ = of({ output: [1], targets: [1] }).pipe(scanRegression({ predictions: (input: any) => input.outputs }));
  await assertFails(pairs$, 'TypeError', 'predictions and targets', '"output"');
  assert.equal(await collect(of({ predictions: [], targets: [] }).pipe(scanRegression())), []);
});

test('a name for any other callback is refused with the function to write', () => {
  for (const option of ['groupBy', 'weight', 'mask', 'resetOn']) {
    assertThrows(() => scanMoments({ [option]: 'site' }), 'TypeError', option, '(input) => input["site"]');
  }
  assertThrows(() => scanRegression({ targets: 'ys' as never }), 'TypeError', '(input) => input["ys"]');
});

test('a run that is stopped before its metric comes just completes', async () => {
  const run = fromLoop(twoEpochs, (one) => one);
  run.subscribe(() => run.stop());
  assert.equal(await collect(run.pipe(scanMoments({ select: 'val_loss' }))), []);
});

test('each metric takes the batches where those have it, and the epochs otherwise', async () => {
  const { loss, val_loss } = await last(twoEpochs, scanMoments({ select: (e: any) => e.metrics }));
  assert.equal([loss.count, loss.mean, val_loss.count, val_loss.mean], [4, 4, 2, 15]);
  const epochs$ = from(twoEpochs).pipe(filter(({ phase }) => phase === 'epoch'));
  assert.equal(await collect(epochs$.pipe(windowedMean(2, { select: 'loss' }))), [2, 4]);
  const byEpoch = scanMoments({ select: 'loss', resetOn: (e: any) => e.epoch, emit: 'last' });
  assert.equal(
    (await collect<any>(from(twoEpochs).pipe(byEpoch))).map(({ count }) => count),
    [2, 2],
  );
});

test('an epoch that only repeats its batches needs no weight, in groups and records too', async () => {
  const weight = ({ phase, metrics }) => (phase === 'batch' ? metrics.loss : undefined);
  const groups = await last(twoEpochs, scanMoments({ select: 'loss', weight, groupBy: ({ epoch }) => epoch }));
  assertClose([groups[0].mean, groups[1].mean], [10 / 4, 74 / 12]);
  const select = ({ metrics }) => ({ loss: metrics.loss, absent: undefined });
  assertClose((await last(twoEpochs, scanMoments({ select, weight }))).loss.mean, 84 / 16);
});

test('an input with no key for resetOn, such as a row of the learning rate, does not end the epoch', async () => {
  const entries = [1, 3, 5].flatMap((loss) => [{ metrics: { lr: 0.5 } }, entry(undefined, { loss }, loss < 5 ? 0 : 1)]);
  const options = { resetOn: ({ epoch }) => epoch, emit: 'last' } as const;
  assert.equal(await collect(from(entries).pipe(windowedMean(9, { ...options, select: 'loss' }))), [2, 5]);
  assert.equal(await collect(from(entries).pipe(windowedMean(9, { ...options, select: 'metrics' }))), [
    { lr: 0.5, loss: 2 },
    { loss: 5 },
  ]);
});

test("a group that is reset or expires before its epoch's entry still passes over that entry", async () => {
  const [batch, , epoch] = twoEpochs;
  const grouped = { select: 'loss', groupBy: () => 'all' } as const;
  const reset = scanMoments({ ...grouped, resetOn: (e: any) => e.phase });
  const means = (results: any[]) => results.map(({ all }) => all.mean);
  assert.equal(means(await collect(from([batch, epoch, batch]).pipe(reset))), [1, 1]);

  let now = 0;
  const window = { duration: 1, clock: { now: () => (now += 10) } };
  const expiring = scanMoments({ select: 'loss', groupBy: (e: any) => e.epoch, window });
  assert.is((await collect(from([batch, twoEpochs[3], epoch]).pipe(expiring))).length, 2);
});

test('other phases are an error, and both pieces of its advice work', async () => {
  const entries = [entry('train', { loss: 4 }), entry('val', { loss: 40 })];
  await assertFails(from(entries).pipe(windowedMean(5, { select: 'loss' })), 'TypeError', 'groupBy', '=== "val"');
  await assertFails(from(entries).pipe(detectSpikes({ select: 'loss' })), 'TypeError', '=== "val"');
  await assertFails(
    of(entry(undefined, { loss: 1 }), entries[1]).pipe(scanMoments({ select: 'loss' })),
    'TypeError',
    'no phase',
  );
  assert.equal(await last(entries, windowedMean(5, { select: 'loss', groupBy: (e: any) => e.phase ?? '' })), {
    train: 4,
    val: 40,
  });
  assert.is(
    await last(
      entries.filter(({ phase }) => phase === 'val'),
      windowedMean(5, { select: 'loss' }),
    ),
    40,
  );
});

const people = (names: string[]) =>
  toFeatures(
    [
      { age: 30, income: 1000, zip: 7 },
      { age: 50, income: 3000, zip: 8 },
    ],
    names as any,
  );

test('named inputs are matched by name, with their masks, also by the means', async () => {
  const inputs = [
    { xs: people(['age', 'income']), mask: [[1, 1]] },
    {
      xs: people(['zip', 'income', 'age']),
      mask: [
        [1, 1, 0],
        [1, 0, 1],
      ],
    },
  ];
  const stats = await last(inputs, scanMoments({ select: 'xs', mask: (input: any) => input.mask }));
  assert.equal(stats.featureNames, ['age', 'income']);
  assertClose(plain(stats.mean), [130 / 3, 5000 / 3]);
  for (const operator of [windowedMean(2, { select: 'xs' }), smoothedMean(0.5, { select: 'xs' })]) {
    const mean = await last(inputs, operator);
    assert.equal(
      [mean.featureNames, plain(mean)],
      [
        ['age', 'income'],
        [
          [30, 1000],
          [50, 3000],
        ],
      ],
    );
  }
  await assertFails(
    of(people(['age', 'income']), people(['age', 'zip'])).pipe(scanMoments()),
    'ShapeError',
    '"income"',
  );
  assertThrows(() => moments(people(['age', 'zip']), { featureNames: ['age', 'income'] }), 'ShapeError', '"income"');
});

test('a mean keeps the order and the names of its first columns after a reset', async () => {
  const inputs = [people(['age', 'income']), people(['income', 'age'])];
  const [first, second] = await collect<any>(
    from(inputs).pipe(windowedMean(2, { featureAxis: -1, resetOn: (x) => x })),
  );
  assert.equal([second.featureNames, plain(second)], [['age', 'income'], plain(first)]);
});

test('a regression matches named targets to named predictions', async () => {
  const stats = await last(
    [{ predictions: people(['age', 'income']), targets: people(['income', 'age']) }],
    scanRegression(),
  );
  assert.equal(
    [stats.featureNames, plain(stats.mae)],
    [
      ['age', 'income'],
      [0, 0],
    ],
  );
});

test('targets that share no name with the predictions go by position', async () => {
  const rows = [
    { guess: 3, price: 1 },
    { guess: 2, price: 2 },
  ];
  const pair = { predictions: toFeatures(rows, ['guess']), targets: toFeatures(rows, ['price']) };
  const { mae, featureNames } = await last([pair, pair], scanRegression());
  assert.equal([mae, featureNames], [1, ['guess']]);
});

test('a classification matches named columns to one another, to its first input and to its classes', async () => {
  const [catDog, dogCat] = [
    ['cat', 'dog'],
    ['dog', 'cat'],
  ].map((names) => toFeatures([{ cat: 1, dog: 0 }], names));
  const labels = scanClassification({ task: 'multilabel', from: 'probabilities' });
  assert.is(classificationMetrics(await last([{ predictions: catDog, targets: dogCat }], labels)).accuracy, 1);

  const cats = (predictions) => ({ predictions, targets: toFeatures([{ label: 0 }], ['label']) });
  const cellsOf = async (inputs, options) => {
    const stats = await last(inputs, scanClassification({ task: 'multiclass', from: 'probabilities', ...options }));
    return [...confusionMatrix(stats).data];
  };
  assert.equal(await cellsOf([cats(catDog), cats(dogCat)], {}), [2, 0, 0, 0]);
  assert.equal(await cellsOf([cats(dogCat)], { classes: ['cat', 'dog'] }), [1, 0, 0, 0]);
});

test('named columns name the classes, so that workers with them in another order do not merge', async () => {
  const worker = (names: ('cat' | 'dog')[]) => {
    const pair = { predictions: toFeatures([{ cat: 0.9, dog: 0.1 }], names), targets: [names.indexOf('cat')] };
    return last([pair, pair], scanClassification({ from: 'probabilities' }));
  };
  const [first, same, swapped] = await Promise.all([
    worker(['cat', 'dog']),
    worker(['cat', 'dog']),
    worker(['dog', 'cat']),
  ]);
  assert.equal([first.classNames, combineStats(first, same).count], [['cat', 'dog'], 4]);
  assertThrows(() => combineStats(first, swapped), 'RangeError', 'cat', 'dog');
});

test('a tensor gives a group for each row, and one-hot labels ask for their argMax', async () => {
  const byLabel = (ys) => scanMoments({ groupBy: () => ys });
  for (const ys of [Int32Array.of(2, 0, 2), { data: Float32Array.of(2, 0, 2), shape: [3, 1] }]) {
    const groups = await last([[1, 5, 3]], byLabel(ys));
    assert.equal([groups[0].mean, groups[2].mean], [5, 2]);
  }
  await assertFails(last([[1, 5]], byLabel({ data: [0, 1, 1, 0], shape: [2, 2] })), 'ShapeError', 'argMax');
});

test('names go by key for a record, and as one list otherwise', async () => {
  const { xs, ys } = await last([{ xs: [[1, 2]], ys: [[3]] }], scanMoments({ featureNames: { xs: ['a', 'b'] } }));
  assert.equal([xs.featureNames, ys.featureNames], [['a', 'b'], undefined]);
  await assertFails(last([{ xs: [[1]] }], scanMoments({ featureNames: ['a'] })), 'TypeError', '{"xs": […]}');
  await assertFails(last([[[1]]], scanMoments({ featureNames: { xs: ['a'] } })), 'TypeError', 'one list');
});

test('images that may have their channels first ask for the axis, and the advice works', async () => {
  const images = (shape: number[]) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
  for (const operator of [scanMoments(), scanCovariance()]) {
    await assertFails(
      of(images([8, 3, 32, 32])).pipe(operator as any),
      'ShapeError',
      'featureAxis: 1',
      'featureAxis: -1',
    );
  }
  assertThrows(() => moments(images([2, 1, 5, 5])), 'ShapeError', 'featureAxis');
  const shapeOf = (shape: number[], featureAxis?: number) =>
    (moments(images(shape), { featureAxis }).mean as any).shape;
  assert.equal([shapeOf([8, 3, 32, 32], 1), shapeOf([8, 3, 32, 32], -1), shapeOf([8, 32, 32, 3])], [[3], [32], [3]]);
});

test('the effective count follows each feature where values are skipped or weighted apart', () => {
  const skipping = moments(
    [
      [1, NaN],
      [2, NaN],
      [3, 5],
      [4, 6],
    ],
    { weight: [1, 1, 1, 3], nonFinite: 'skip' },
  );
  assertClose([...(skipping.weightPerSample as Float64Array), skipping.effectiveCount], [12 / 6, 10 / 4, 3]);
  assertClose(
    [
      ...(moments(
        [
          [1, 1],
          [1, 1],
        ],
        {
          weight: [
            [1, 2],
            [3, 2],
          ],
        },
      ).weightPerSample as any),
    ],
    [10 / 4, 2],
  );
  assert.is(moments([1, 2, 3], { featureAxis: null }).effectiveCount, 3);
});

test('under a decay the effective count tends to (1 + d) / (1 − d)', async () => {
  assertClose((await last(Array(200).fill(1), scanMoments({ decay: 0.75 }))).effectiveCount, 7);
});

test('a dead worker leaves a merged window, with its groups, and an idle one fades by its half-life', async () => {
  const worker = (value: number, options) => of(value).pipe(scanMoments(options));
  const total = (...workers): Promise<any> => lastValueFrom(merge(...workers).pipe(mergeStats() as any));
  const window = (time: number) => ({ duration: 60_000, clock: clockAt(time) });
  assert.is((await total(worker(1000, { window: window(0) }), worker(1, { window: window(3_600_000) }))).mean, 1);
  const groups = await total(
    worker(1000, { window: window(0), groupBy: () => 'old' }),
    worker(1, { window: window(3_600_000), groupBy: () => 'new' }),
  );
  assert.equal(Object.keys(groups), ['new']);
  const decay = (time: number) => ({ halfLife: 60_000, clock: clockAt(time) });
  const faded = await total(worker(8, { decay: decay(0) }), worker(2, { decay: decay(60_000) }));
  assert.equal([faded.mean, faded.count, faded.asOf, faded.halfLife], [4, 1.5, 60_000, 60_000]);
  assert.is((await total(of(faded), worker(0, { decay: decay(120_000) }))).count, 1.75);
});

test("a dead worker's groups leave when the others have drained, also through a file and a nested total", async () => {
  const options = { select: 'value', groupBy: ({ group }) => group } as const;
  const window = { duration: 60_000 };
  const dead = await last(
    [{ group: 'a', value: 1 }],
    scanMoments({ ...options, window: { ...window, clock: clockAt(0) } }),
  );
  const scheduler = new VirtualTimeScheduler();
  const results: any[] = [];
  of({ group: 'b', value: 2 })
    .pipe(concatWith(NEVER), scanMoments({ ...options, window, emit: { interval: 25_000, scheduler } }))
    .subscribe((groups) => results.push(groups));
  scheduler.flush();

  const drained = results.at(-1);
  for (const idle of [drained, parseStats(serializeStats(drained)), await last(results, mergeStats())]) {
    assert.equal(Object.keys(await last([dead, idle], mergeStats())), []);
  }
});

test('a clock that jitters does not run fast', async () => {
  let index = 0;
  const clock = { now: () => index * 10 - (index % 2 ? 100 : 0) };
  function* inputs() {
    for (; index < 2000; index++) yield 1;
  }
  // The clock stands at 19,980, and the inputs from 1,500 on came after 14,980.
  assert.is((await lastValueFrom(from(inputs()).pipe(scanMoments({ window: { duration: 5000, clock } })))).count, 500);
  assertThrows(() => scanMoments({ window: { samples: 5, clock } }), 'TypeError', 'duration');
});

test('a total is never merged with its own parts, even after a trip through a file or a resume', async () => {
  const [a, b, c] = await Promise.all([1, 2, 3].map((value) => last([value], scanMoments())));
  const total = parseStats(serializeStats(await last([a, b], mergeStats())));
  const resumed = await last([4], scanMoments({ resumeFrom: total }));
  const heir = await last([5], scanMoments({ resumeFrom: a }));
  for (const parts of [
    [total, a],
    [b, total],
    [resumed, a],
    [total, heir],
    [total, await last([b, c], mergeStats())],
  ]) {
    await assertFails(from(parts).pipe(mergeStats()), 'RangeError', 'already holds');
  }
  assert.is((await last([total, resumed, total, c], mergeStats())).count, 4);
});

test('a checkpoint in one total and its resumed run in another are refused together', async () => {
  const checkpoint = await last([1], scanMoments());
  const resumed = await last([2], scanMoments({ resumeFrom: checkpoint }));
  const totals = await Promise.all([checkpoint, resumed].map((part) => last([part], mergeStats())));
  await assertFails(from(totals).pipe(mergeStats()), 'RangeError', 'already holds it');
});

test('what RunningMoments has built so far counts once in a merge', async () => {
  const running = new RunningMoments<number>();
  const parts = [running.add(1).build(), running.add(2).build(), running.reset().add(6).build()];
  const { count, mean } = await last(parts, mergeStats());
  assert.equal([count, mean], [3, 3]);
});

test('a NaN between two results of smoothedMean shows in the next', async () => {
  assert.equal(await collect(of(1, 2, NaN, 4, 5, 6).pipe(smoothedMean(0, { emit: { every: 2 } }))), [2, NaN, 6]);
  assert.equal(
    plain(
      await last(
        [
          [1, NaN],
          [3, 3],
        ],
        smoothedMean(0, { emit: 'last' }),
      ),
    ),
    [3, NaN],
  );
});

test('an input that is sent during the result of an epoch counts in the next', () => {
  for (const byKey of [true, false]) {
    const [inputs$, resets$] = [new Subject<any>(), new Subject<void>()];
    const counts: number[] = [];
    const resetOn = byKey ? (input) => input.epoch : resets$;
    inputs$.pipe(scanMoments({ select: 'loss', resetOn, emit: 'last' })).subscribe(({ count }: any) => {
      if (counts.push(count) === 1) inputs$.next({ epoch: 1, loss: 1 });
    });
    inputs$.next({ epoch: 0, loss: 1 });
    resets$.next();
    inputs$.next({ epoch: 1, loss: 1 });
    inputs$.complete();
    assert.equal(counts, [1, 2]);
  }
});

test("an epoch's groups hold as of its last input, however late the next one comes", async () => {
  let time = 0;
  function* inputs() {
    yield { epoch: 0, loss: 3 };
    time = 9000;
    yield { epoch: 1, loss: 5 };
    time = 99_000;
  }
  const options = { select: 'loss', groupBy: () => 'a', resetOn: (input) => input.epoch, emit: 'last' } as const;
  const means$ = from(inputs()).pipe(windowedMean({ duration: 1000, clock: { now: () => time } }, options));
  assert.equal(await collect(means$), [{ a: 3 }, { a: 5 }]);
});

test('groups that have expired leave no memory behind', () => {
  let time = 0;
  const sessions$ = new Subject<number>();
  const window = { duration: 10, clock: { now: () => time } };
  sessions$.pipe(windowedMean(window, { groupBy: () => `session ${time}`, maxGroups: 50, emit: 'last' })).subscribe();
  function heapAfter(count: number) {
    for (const end = time + count; time < end; time++) sessions$.next(1);
    (globalThis as any).gc();
    return process.memoryUsage().heapUsed;
  }
  const before = heapAfter(20_000);
  assert.ok(heapAfter(100_000) - before < 1_000_000);
});

test('combineStats merges a statistic of your own, and a covariance has counts and std', async () => {
  const greatest = defineStatistic({ name: 'greatest', of: (value: number) => value, merge: Math.max });
  const parts = await Promise.all([3, 8].map((value) => last([value], scanStats(greatest))));
  assert.is(combineStats(parts[0], parts[1], { statistics: [greatest] }).value, 8);
  assertThrows(() => combineStats(...parts), 'TypeError', '"greatest"', 'combineStats(a, b, {statistics})');
  const { counts, std } = await last(
    [
      [
        [1, 10],
        [3, 30],
      ],
    ],
    scanCovariance(),
  );
  assert.equal(
    [plain(counts), plain(std)],
    [
      [2, 2],
      [1, 10],
    ],
  );
});

test.run();

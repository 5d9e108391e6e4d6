import * as tf from '@tensorflow/tfjs';
import { from, lastValueFrom, map, of, range, Subject, type Observable } from 'rxjs';
import {
  defineStatistic,
  detectDrift,
  moments,
  momentsFrom,
  scanCategories,
  scanClassification,
  scanCovariance,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanProfile,
  scanQuantiles,
  scanRegression,
  scanStats,
} from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { chromiumSuite } from '../support/chromium.js';
import {
  card,
  csvOf,
  downloadOf,
  eventually,
  factsOf,
  inkOf,
  rowsOf,
  statesOf,
  summaryOf,
  titlesOf,
  withDashboard,
} from '../support/dashboard.js';
import { listOf } from '../support/lists.js';

const test = chromiumSuite('Statistics in the dashboard');
const namesOf = async (list: Parameters<typeof rowsOf>[0]) => (await rowsOf(list)).map(([name]) => name);
const MOMENTS = 'Mean ± std and range';

test('the released kinds are shown from a record and after structuredClone, and a damaged snapshot fails alone', (page) => {
  const clone = map((stats) => structuredClone(stats) as object);
  const rows = {
    xs: [
      [1, 7, NaN],
      [3, 7, 0],
    ],
  };
  const longest = defineStatistic({
    name: 'longest',
    of: (text: string) => ({ length: text.length }),
    merge: (a, b) => (a.length > b.length ? a : b),
  });
  const streams = {
    few: of(rows, rows).pipe(scanMoments(), clone),
    bins: of([-1, 0.5, 1.5, 1.5, NaN]).pipe(scanHistogram({ edges: [0, 1, 2], featureAxis: null })),
    ranks: of(listOf(101, (index) => index)).pipe(scanQuantiles({ featureAxis: null }), clone),
    pairs: of([
      [1, 4],
      [2, 2],
      [3, 0],
    ]).pipe(scanCovariance(), clone),
    own: of('abc', 'a').pipe(scanStats(longest)),
    damaged: of({ kind: 'histogram', count: 1, featureAxis: [] }),
  };
  return withDashboard(page, streams, {}, async () => {
    await eventually(
      () => rowsOf(card(page, `few · xs: ${MOMENTS} by feature`)),
      [
        ['2 non-finite from index 0', 'NaN', 'NaN', 'NaN', 'NaN'],
        ['1 constant from index 0', '7', '0', '7', '7'],
        ['0', '2', '1', '1', '3'],
      ],
    );
    // The variance of 1, 3, 7 and 7 is 6.75.
    assert.equal(await factsOf(card(page, `few · xs: ${MOMENTS} over time`)), {
      Index: '1',
      Mean: '4.5',
      Std: '2.598',
      Min: '1',
      Max: '7',
    });
    assert.equal((await csvOf(card(page, 'bins: Histogram'))).slice(1), [
      '-Infinity,0,1',
      '0,1,1',
      '1,2,2',
      '2,Infinity,0',
      'NaN,NaN,1',
    ]);
    assertClose((await rowsOf(card(page, 'ranks: Quantiles')))[0].slice(1).map(Number), [5, 25, 50, 75, 95], 0.011);
    assert.equal(await rowsOf(card(page, 'pairs: Strongest pairs')), [['0 and 1', '-1']]);
    assert.equal(await rowsOf(card(page, 'length')), [['own', '3', '3', '1']]);
    assert.ok((await statesOf(page)).includes('damaged | failed'));
  });
});

test('named features are shown apart with digits enough, and can be switched after the server has gone', (page) => {
  const rows = [
    [1000.15, 3],
    [1000.25, 5],
  ];
  const inputs = of(rows, rows).pipe(scanMoments({ featureNames: ['pressure', 'mass'] }));
  return withDashboard(page, { inputs }, {}, async ({ close }) => {
    const course = card(page, `inputs: ${MOMENTS} over time`);
    await eventually(() => factsOf(course), {
      Index: '1',
      Mean: '1,000.2',
      Std: '0.05',
      Min: '1,000.15',
      Max: '1,000.25',
    });
    await course.getByText('pressure').waitFor();
    await close();
    await page.getByRole('button', { name: 'mass' }).click();
    await eventually(() => factsOf(course), { Index: '1', Mean: '4', Std: '1', Min: '3', Max: '5' });
  });
});

test('among 20,000 features the outlier is named with its own values, and any one is found and followed', (page) => {
  const featureNames = listOf(20_000, (feature) => `f${feature}`);
  const rowAt = (step: number, sign: number) =>
    listOf(20_000, (feature) => sign + (feature === 12_345 ? 1000 : feature === 777 ? step : 0));
  const wide = range(0, 5).pipe(
    map((step) => [rowAt(step, -1), rowAt(step, 1)]),
    scanMoments({ featureNames, window: 1 }),
  );
  return withDashboard(page, { wide }, {}, async () => {
    const across = card(page, 'wide: Across features');
    await eventually(() => factsOf(across), {
      'Most extreme feature': 'f12345',
      Mean: '1,000',
      Std: '1',
      Min: '999',
      Max: '1,001',
    });
    await across.getByText('Furthest from the others: feature f12345, with mean 1,000').waitFor();
    const list = card(page, `wide: ${MOMENTS} by feature`);
    assert.is((await csvOf(list)).length, 20_001);
    await list.getByLabel('Search by name').fill('F777');
    await eventually(async () => (await namesOf(list)).slice(0, 2), ['f777', 'f7770']);
    await list.getByRole('button', { name: 'f777', exact: true }).click();
    const course = card(page, `wide: ${MOMENTS} over time`);
    await eventually(async () => (await factsOf(course)).Mean, '4');
    assert.equal(
      (await csvOf(course)).map((line) => line.split(',').slice(0, 2).join()),
      ['"index","mean"', '0,0', '1,1', '2,2', '3,3', '4,4'],
    );
    await list.getByLabel('Search by name').fill('');
    for (let click = 0; click < 2; click++) await list.getByRole('button', { name: 'Mean', exact: true }).click();
    await eventually(async () => (await namesOf(list)).slice(0, 2), ['f12345', 'f777']);
  });
});

test('every bad feature is listed first with its step, also after it has left the window or was skipped', (page) => {
  const featureNames = listOf(100, (feature) => `f${feature}`);
  const batches = (isBad: (step: number, feature: number) => boolean) =>
    range(0, 40).pipe(
      map((step) =>
        [0, 1].map((row) => listOf(100, (feature) => (row && isBad(step, feature) ? NaN : feature < 2 ? 5 : row))),
      ),
    );
  const once = (step: number, feature: number) => step === 7 && feature === 60;
  const streams = {
    spreads: batches((step, feature) => feature >= 70 && step >= 109 - feature).pipe(scanMoments({ featureNames })),
    leaves: batches(once).pipe(scanMoments({ featureNames, window: 3 })),
    skips: batches(once).pipe(scanMoments({ featureNames, nonFinite: 'skip' })),
  };
  return withDashboard(page, streams, {}, async () => {
    const list = (stream: string) => card(page, `${stream}: ${MOMENTS} by feature`);
    await list('spreads').getByText('30 features had non-finite values: first f99, at index 10').waitFor();
    const bad = listOf(30, (place) => `f${99 - place} non-finite from index ${10 + place}`);
    assert.equal(await namesOf(list('spreads')), bad.slice(0, 20));
    await list('spreads').getByRole('button', { name: 'Next' }).click();
    await eventually(
      async () => (await namesOf(list('spreads'))).slice(0, 13),
      [...bad.slice(20), 'f0 constant from index 0', 'f1 constant from index 0', 'f2'],
    );
    assert.is((await namesOf(list('leaves')))[0], 'f60 was non-finite from index 7');
    assert.is((await namesOf(list('skips')))[0], 'f60 non-finite skipped from index 7');
  });
});

test('one peak in 5,000 snapshots is in the readout and in the CSV, which has every row', (page) => {
  const values = range(0, 5000).pipe(
    map((step) => (step === 2501 ? 1000 : step % 2)),
    scanMoments({ window: 1 }),
  );
  return withDashboard(page, { values }, {}, async () => {
    const course = card(page, `values: ${MOMENTS} over time`);
    const { x, y, width } = (await course.locator('.u-over').boundingBox())!;
    await page.mouse.move(x + (2501 / 4999) * width, y + 50);
    await eventually(async () => (await factsOf(course)).Max, '1,000');
    assert.is((await factsOf(course)).Index, '2,501');
    const { name, lines } = await downloadOf(course);
    assert.equal([name.includes('partial'), lines.length, lines[2502]], [false, 5001, '2501,1000,0,1000,1000']);
  });
});

test('the strongest pair of 500 features is first by name, and its block is not hidden by the diagonal', (page) => {
  // Rows of a Hadamard matrix are uncorrelated, so 201 and 202 have r = 7 / √50 and all other pairs 0.
  const sign = (row: number, column: number) => ((row & column).toString(2).replaceAll('0', '').length % 2 ? -1 : 1);
  const rows = listOf(512, (row) =>
    listOf(500, (feature) => sign(row, feature + 1) + (feature === 202 ? 7 * sign(row, 202) : 0)),
  );
  const inputs = of(rows).pipe(scanCovariance({ featureNames: listOf(500, (feature) => `f${feature}`) }));
  return withDashboard(page, { inputs }, {}, async () => {
    await eventually(async () => (await rowsOf(card(page, 'inputs: Strongest pairs')))[0], ['f201 and f202', '0.9899']);
    assert.equal(await factsOf(card(page, 'inputs: Correlation')), {
      'Strongest pair': 'f200–f203',
      With: 'f200–f203',
      Correlation: '0.9899',
    });
    assert.is((await csvOf(card(page, 'inputs: Correlation'))).length, 501);
  });
});

test('values outside the edges are the tallest bar, in red, and are named', (page) => {
  const edges = [-0.1, 1.11e-16, 0.1];
  const bins = of([-0.05, 0.05, ...listOf(18, () => 5)]).pipe(scanHistogram({ edges, featureAxis: null }));
  return withDashboard(page, { bins }, {}, async () => {
    const histogram = card(page, 'bins: Histogram');
    await histogram.getByText('Outside the edges, in red: 90 % above 0.1').waitFor();
    assert.ok((await inkOf(histogram)).topAt > 0.66);
    await histogram.getByRole('img').press('Home');
    await eventually(() => factsOf(histogram), { Bin: '-0.1 to 0', Count: '1', Share: '5 %' });
  });
});

test('the histogram of a feature with no finite value says so, and has one bar, of NaN', (page) =>
  withDashboard(page, { lost: of([NaN, NaN]).pipe(scanDistribution({ featureAxis: null })) }, {}, async () => {
    const histogram = card(page, 'lost: Histogram');
    await histogram.getByText('No finite values').waitFor();
    assert.is((await factsOf(histogram))['Fullest bin'], 'NaN');
  }));

test('an evaluation has its headline over time, its classes, its confusions and its curves', (page) => {
  const batch = {
    predictions: [
      [0.8, 0.1, 0.1],
      [0.6, 0.3, 0.1],
      [0.1, 0.8, 0.1],
      [0.1, 0.1, 0.8],
    ],
    targets: [0, 1, 1, 2],
  };
  const streams = {
    test: of(batch, batch).pipe(scanClassification({ from: 'probabilities', classes: ['cat', 'dog', 'eel'] })),
    prices: of({ predictions: [2, 0], targets: [1, 3] }).pipe(scanRegression()),
  };
  return withDashboard(page, streams, { settings: 'smoothing=0' }, async () => {
    await eventually(() => rowsOf(card(page, 'accuracy')), [['test', '0.75', '1']]);
    assert.equal(await rowsOf(card(page, 'test: Results by class')), [
      ['cat', '0.5', '1', '0.6667', '1', '2'],
      ['dog 50 % taken for cat', '1', '0.5', '0.6667', '1', '4'],
      ['eel', '1', '1', '1', '1', '2'],
    ]);
    const confusion = card(page, 'test: Confusion matrix');
    assert.equal(await factsOf(confusion), {
      'Most mistaken': 'dog',
      'Most taken for': 'cat',
      Count: '2',
      'Of its row': '50 %',
    });
    for (const key of ['End', 'ArrowDown', 'ArrowDown']) await confusion.getByRole('img').press(key);
    await eventually(() => factsOf(confusion), { Target: 'eel', Predicted: 'eel', Count: '2', 'Of its row': '100 %' });
    assert.equal(await namesOf(card(page, 'test: ROC curve')), ['cat', 'dog', 'eel']);
    await page.getByRole('button', { name: 'dog' }).click();
    for (const curve of ['ROC curve', 'Precision and recall', 'Calibration'])
      await eventually(() => namesOf(card(page, `test: ${curve}`)), ['dog']);
    assert.equal((await csvOf(card(page, 'test: ROC curve'))).slice(1), [
      '"dog",0,0',
      '"dog",0,0.5',
      '"dog",0,1',
      '"dog",1,1',
    ]);
    assert.equal((await rowsOf(card(page, 'test: Results over time')))[1], ['Recall', '0.5', '1']);
    // The errors are 1 and −3, and the targets' variance is 1.
    assert.equal(await rowsOf(card(page, 'prices: Errors')), [['0', '2', '2.236', '-1', '3', '-4']]);
    assert.equal(await rowsOf(card(page, 'r2')), [['prices', '-4', '0']]);
  });
});

test('the line that says whether the inputs have drifted is not smoothed, while a loss is', (page) => {
  const drift$ = of([[0]], [[0]], [[9]]).pipe(detectDrift(momentsFrom({ mean: [0], std: 1 }), { window: 1 }));
  return withDashboard(page, { inputs: drift$, loss: of(0, 0, 1) }, {}, async () => {
    await eventually(async () => (await rowsOf(card(page, 'drifted')))[0]?.slice(1), ['1', '2']);
    assert.is(await card(page, 'loss').getByText('Smoothed').count(), 1);
  });
});

test('the drift of a table shows the categories that moved, and that of a covariance its distance', async (page) => {
  const before = listOf(100, (index) => ({ age: (37 * index) % 100, city: index % 4 ? 'Oslo' : 'Rome' }));
  const after = before.map(({ age }, index) => ({ age, city: index % 2 ? 'Bern' : 'Oslo' }));
  const older = before.map(({ age }) => ({ age: age + 50, city: 'Oslo' }));
  const profile = await lastValueFrom(of(before).pipe(scanProfile()));
  const categories = await lastValueFrom(of(before.map(({ city }) => city)).pipe(scanCategories()));
  const vectors = before.map(({ age }, index) => [age, (index * index) % 7]);
  const covariance = await lastValueFrom(of(vectors).pipe(scanCovariance()));
  const streams = {
    rows: of(after).pipe(detectDrift(profile)),
    ages: of(older).pipe(detectDrift(profile)),
    cities: of(after.map(({ city }) => city)).pipe(detectDrift(categories)),
    vectors: of(vectors).pipe(detectDrift(covariance)),
  };
  await withDashboard(page, streams, {}, async () => {
    for (const name of ['rows', 'cities']) {
      await eventually(
        () => rowsOf(card(page, `${name}: Reference and present`)),
        [
          ['Bern not seen before', '0 %', '50 %'],
          ['Oslo', '75 %', '50 %'],
          ['Rome', '25 %', '0 %'],
        ],
      );
    }
    assert.is(
      (await rowsOf(card(page, 'rows: Drift by feature')))[0][0],
      'city drifted from index 0: a change of shares',
    );
    assert.ok((await csvOf(card(page, 'ages: Reference and present'))).length > 10);
    assert.equal((await rowsOf(card(page, 'vectors: Drift')))[0].slice(0, 3), ['mean vector', '0', '1']);
  });
});

test('drift lists the features by distance, with the reference beside the present', async (page) => {
  const featureNames = ['same', 'near', 'far'];
  // Out of order, as the samples of a ramp count for few.
  const values = listOf(100, (index) => (37 * index) % 100);
  const before = values.map((value) => [value, value, value]);
  const after = values.map((value) => [value, value + 10, value + 50]);
  const reference = await lastValueFrom(of(before).pipe(scanDistribution({ featureNames })));
  const streams = {
    shapes: of(after, after).pipe(detectDrift(reference, { window: 1, emit: 'each' })),
    means: of(after).pipe(detectDrift(moments(before, { featureNames }), { window: 1, threshold: 1 })),
  };
  await withDashboard(page, streams, {}, async () => {
    const distances = async () => (await rowsOf(card(page, 'shapes: Drift by feature'))).map((row) => row.slice(0, 2));
    await eventually(distances, [
      ['far drifted from index 0: a change of distribution', '0.5'],
      ['near', '0.1'],
      ['same', '0'],
    ]);
    const bins = (await csvOf(card(page, 'shapes: Reference and present')))
      .slice(1, -1)
      .map((line) => line.split(',').map(Number));
    const [, edge] = bins.find(([, to]) => to > 50)!;
    const below = (column: number) => bins.filter(([, to]) => to <= edge).reduce((sum, row) => sum + row[column], 0);
    assert.equal([below(2), below(3)], [edge - 50, edge]);
    assert.equal((await rowsOf(card(page, 'means: Drift by feature')))[0].slice(3), ['49.5', '99.5', '28.87', '28.87']);
  });
});

test('the weights of a TF.js model are maps over time, which side by side share one scale', async (page) => {
  tf.enableProdMode();
  const kernelInitializer = (stddev: number) => tf.initializers.randomNormal({ stddev, seed: 1 });
  const model = tf.sequential({
    layers: [
      tf.layers.dense({ name: 'hidden', inputShape: [4], units: 32, kernelInitializer: kernelInitializer(1) }),
      tf.layers.dense({ name: 'output', units: 1, kernelInitializer: kernelInitializer(0.1) }),
    ],
  });
  model.compile({ optimizer: tf.train.sgd(0.001), loss: 'meanSquaredError' });
  const weights = new Subject<Record<string, tf.Tensor>>();
  const layers = weights.pipe(scanDistribution({ featureAxis: null, window: 1 }));
  await withDashboard(page, { layers }, { settings: 'x=index' }, async () => {
    const onEpochEnd = () =>
      weights.next(Object.fromEntries(model.weights.map((weight) => [weight.originalName, weight.read()])));
    await model.fit(tf.eye(4), tf.ones([4, 1]), { epochs: 6, verbose: 0, callbacks: { onEpochEnd } });
    const map = (layer: string) => card(page, `layers · ${layer}/kernel: Distribution over time`);
    await eventually(async () => (await factsOf(map('output'))).Index, '5');
    const latest = (await csvOf(map('hidden'))).filter((line) => line.startsWith('5,'));
    assertClose(
      latest.reduce((sum, line) => sum + Number(line.split(',')[3]), 0),
      4 * 32,
      1e-9,
    );

    await page.getByLabel('Filter by name').fill('kernel');
    await page.getByLabel('Side by side').check();
    await eventually(() => titlesOf(page), ['layers · hidden/kernel', 'layers · output/kernel']);
    const scaleOf = async (layer: string) =>
      /values from (\S+) to (\S+),/
        .exec((await summaryOf(map(layer)))!)!
        .slice(1)
        .map(Number);
    const kernel = Array.from(model.weights[0].read().dataSync());
    assertClose(await scaleOf('output'), [Math.min(...kernel), Math.max(...kernel)], 0.01);
    assert.equal(await scaleOf('hidden'), await scaleOf('output'));
    const [wide, narrow] = [await inkOf(map('hidden')), await inkOf(map('output'))];
    assert.ok(wide.bottom - wide.top > 0.5 && narrow.bottom - narrow.top < 0.2);
  });
});

test('a stream that starts again loses the cards of the metrics, statistics and features that it lacks', (page) => {
  const added = new Subject<Record<string, Observable<object>>>();
  const named = (...featureNames: string[]) =>
    moments([featureNames.map(() => 1), featureNames.map(() => 2)], { featureNames });
  return withDashboard(page, added, {}, async () => {
    added.next({
      run: from([1, 2].map((step) => ({ step, loss: 1, acc: 1, old: named('a'), xs: named('a', 'b', 'c') }))),
    });
    await eventually(async () => [...new Set(await titlesOf(page))], ['loss', 'acc', 'run · old', 'run · xs']);
    added.next({ run: of({ step: 1, reward: 2, xs: named('c', 'a') }) });
    await eventually(() => titlesOf(page), ['reward', 'run · xs']);
    assert.equal(await namesOf(card(page, `run · xs: ${MOMENTS} by feature`)), ['c', 'a']);
  });
});

for (const width of [1440, 390]) {
  test(
    `no number is cut and nothing scrolls sideways at ${width} px`,
    (page) => {
      const rows = listOf(50, (row) => [0.07845 + row / 1e5, -123_456.789 + row / 1e3, 1e-7 * row]);
      const featureNames = ['latency', 'a name that is much too long for one line of a phone', 'x'];
      const run = of({ step: 1_234_567, loss: -1.2345678e-100 });
      const streams = {
        ranks: of(rows, rows).pipe(scanDistribution({ featureNames })),
        means: of(rows, rows).pipe(scanMoments({ featureNames })),
        ['long'.repeat(20)]: run,
        run,
      };
      const params = { run: { lr: 0.000_123_45, optimizer: 'adam', data: 'long'.repeat(30) }, means: { lr: 1 } };
      return withDashboard(page, streams, { params }, async () => {
        await card(page, 'means: Mean ± std and range over time').locator('canvas').waitFor();
        const cut = () =>
          page
            .locator('td, dd, .rxm-table, html')
            .evaluateAll((all) =>
              all.filter((element) => element.scrollWidth > element.clientWidth).map((element) => element.textContent),
            );
        await eventually(cut, []);
      });
    },
    { viewport: { width, height: 900 } },
  );
}

test.run();

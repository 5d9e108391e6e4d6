import fc from 'fast-check';
import { from } from 'rxjs';
import { moments, scanDistribution, scanMoments, type Moments } from 'rxjs-metrics';
import { decodeStats, encodeTensor } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { countOf } from '../../src/dashboard/series/format.js';
import { plainTable } from '../../src/dashboard/statistics/dashboard-table.js';
import { pictureOf } from '../../src/dashboard/statistics/picture.js';
import { StatisticHistory } from '../../src/dashboard/statistics/statistic-history.js';
import { tabulate } from '../../src/dashboard/statistics/tabulate.js';
import { bulkOf, evenEdges, rebin, type Mass } from '../../src/dashboard/statistics/masses.js';
import { RowHistory } from '../../src/dashboard/statistics/row-history.js';
import { shortenAll } from '../../src/dashboard/view/statistics/cell-axes.js';
import { assertClose, collect } from '../support/assertions.js';

const EVERYTHING = [-Infinity, Infinity] as const;

function historyOf(snapshots: unknown[]) {
  const history = new StatisticHistory();
  snapshots.forEach((snapshot, step) => history.add(step, tabulate(snapshot as any), 1e6));
  return history;
}

test('in little memory each feature keeps its own spike, its first NaN and both ends, as real rows', () => {
  const step = fc.integer({ min: 1, max: 4998 });
  const property = fc.property(step, step, fc.constantFrom(5, 400), (spike, nan, most) => {
    const valuesAt = (at: number) => [at === spike ? 1000 : at % 3, at >= nan ? NaN : at % 5];
    const history = new RowHistory(2, 1);
    for (let at = 0; at < 5000; at++) history.add(at, [valuesAt(at)], 100);
    [spike, nan].forEach((notable, feature) => {
      const { x, values } = history.rowsOf(feature, EVERYTHING, most);
      assert.ok(x.length <= 28 && x[0] === 0 && x.at(-1) === 4999 && x.includes(notable));
      x.forEach((at, row) => assert.ok(Object.is(values[0][row], valuesAt(at)[feature]) && !(at <= x[row - 1])));
    });
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('all features together have the moments of their pooled values, without the non-finite features', () => {
  const { pooled } = tabulate(
    moments([
      [1, 5, NaN],
      [3, 7, 0],
    ]),
  );
  assertClose([...pooled!.values], [4, Math.sqrt(5), 1, 7]);
});

test('a picture of 150,000 features is small, and loses no extreme and no fault', () => {
  const data = Float64Array.from({ length: 300_000 }, (_, index) => (index < 150_000 ? -1 : 1));
  [data[31_337], data[100_000], data[149_999]] = [-50, 1, NaN];
  const [list, profile] = pictureOf(historyOf([moments({ data, shape: [2, 150_000] })]).kept!, {}, 'step')
    .panels as any[];
  assert.ok(profile.x.length <= 512 && list.rows.length === 20);
  assert.equal([profile.labels[profile.notable], profile.values[2][profile.labels.indexOf('31337')]], ['149999', -50]);
  assert.equal(
    list.rows.slice(0, 2).map(({ label, fault }: any) => `${label} ${fault.kind}`),
    ['149999 non-finite', '100000 constant'],
  );
});

test('a kind with only columns gets a list of its rows, with text and dates, and one of its headline values', () => {
  const table = plainTable('new', {
    title: 'Weights',
    noun: 'category',
    shape: [2],
    names: ['cat', 'dog'],
    columns: [
      { name: 'weight', values: [3, 1] },
      { name: 'lastSeen', values: [new Date(0), undefined] },
      { name: 'rank', values: [1, 2], isDetail: true },
    ],
    headline: [
      { name: 'distinct', value: 2, isCharted: true },
      { name: 'top', value: 'cat' },
    ],
  });
  const history = new StatisticHistory();
  history.add(0, table, 1e6);
  const textOf = ({ title, columns, rows }: any) =>
    [title, columns.map(({ heading }: any) => heading), ...rows.map(({ label, values }: any) => [label, values])].join(
      ' | ',
    );
  const [list, overall] = pictureOf(history.kept!, { sort: 'Weight' }, 'step').panels;
  assert.is(textOf(list), 'Weights by category | Weight,Last seen | dog,1, | cat,3,1970-01-01T00:00:00.000Z');
  assert.is(overall.facts!.join(' | '), 'Distinct,2 | Top,cat');
  assert.equal([table.metrics, countOf(table.features, table.noun)], [{ distinct: 2 }, '2 categories']);
});

test('a masked feature is not blamed for a value that another skipped', async () => {
  const batch = {
    xs: [
      [1, 1, 1],
      [NaN, 2, 2],
    ],
    mask: [
      [1, 1, 1],
      [1, 0, 1],
    ],
  };
  const stats = from([batch]).pipe(
    scanMoments({ select: ({ xs }) => xs, mask: ({ mask }) => mask, nonFinite: 'skip' }),
  );
  assert.not(historyOf(await collect(stats)).kept!.faults.remembered.includes(1));
});

test('nor is it where the mask first shows beside the NaN, and takes one value more', async () => {
  // prettier-ignore
  const [clean, spoiled] = [
    { xs: [[1, 1], [2, 2], [3, 3]], mask: [[1, 1], [1, 1], [1, 1]] },
    { xs: [[1, NaN], [2, 2], [3, 3]], mask: [[0, 1], [0, 1], [1, 1]] },
  ];
  for (const batches of [[spoiled], [clean, clean, spoiled]]) {
    const stats = from(batches).pipe(scanMoments({ select: 'xs', mask: ({ mask }) => mask, nonFinite: 'skip' }));
    const { faults } = historyOf(await collect(stats)).kept!;
    assert.equal([faults.remembered, faults.alarm!.step], [[], batches.length - 1]);
  }
});

test('beside a masked feature, the one that skipped a value is named, or else none is', async () => {
  async function blamed(features: number, bad: number, at: number, options = {}) {
    // Feature 0 is masked in from 1 to 3 of each batch's 4 rows.
    const rowsOf = (valueOf: (row: number, feature: number) => number) =>
      [0, 1, 2, 3].map((row) => Array.from({ length: features }, (_, feature) => valueOf(row, feature)));
    const batches = Array.from({ length: 9 }, (_, step) => ({
      xs: rowsOf((row, feature) => (step === at && row === 3 && feature === bad ? NaN : row)),
      mask: rowsOf((row, feature) => Number(feature > 0 || row > step % 3)),
    }));
    const settings = {
      select: 'xs',
      mask: ({ mask }: (typeof batches)[0]) => mask,
      nonFinite: 'skip',
      ...options,
    } as const;
    const { faults } = historyOf(await collect(from(batches).pipe(scanMoments(settings)))).kept!;
    return faults.alarm
      ? `none at ${faults.alarm.step}`
      : faults.remembered.map((one) => `${one} at ${faults.of(one)!.step}`).join();
  }
  for (const features of [2, 3, 5]) {
    for (const at of [1, 3, 4, 5]) {
      for (const bad of [0, 1]) assert.is(await blamed(features, bad, at), `${bad} at ${at}`);
    }
  }
  assert.is(await blamed(2, 1, 5, { window: 3 }), '1 at 5');
  assert.is(await blamed(3, 1, 5, { decay: 0.9 }), '1 at 5');
  assert.is(await blamed(2, 1, 5, { decay: 0.9 }), 'none at 5');
});

test("a heat map has each step's own counts, wherever its edges have moved since", async () => {
  const batch = fc.array(fc.oneof(fc.integer({ min: -99, max: 99 }), fc.constant(NaN)), {
    minLength: 1,
    maxLength: 60,
  });
  const property = fc.asyncProperty(fc.array(batch, { minLength: 2, maxLength: 6 }), async (batches) => {
    const history = new StatisticHistory();
    const snapshots = await collect(from(batches).pipe(scanDistribution({ featureAxis: null, window: 1 })));
    snapshots.forEach((snapshot, step) => {
      history.add(step, tabulate(snapshot), 1e6);
      const heat = pictureOf(history.kept!, {}, 'step').panels.find((panel) => panel.type === 'heat');
      heat?.counts.forEach((slots, column) => {
        const { edges } = heat;
        const count = (test: (value: number) => boolean) => batches[column].filter(test).length;
        const bins = Array.from(edges.subarray(1), (to, bin) =>
          count((value) => value >= edges[bin] && (value < to || (value === to && to === edges.at(-1)))),
        );
        assert.equal([...slots], [0, ...bins, 0, count(Number.isNaN)]);
      });
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("the mean that a min-max scaler's file lacks is no fault", () => {
  const stats = decodeStats<Moments>(encodeTensor({ min: [1, 2], max: [9, 3] }, 'npz'));
  assert.equal(historyOf([stats]).kept!.faults.remembered, []);
});

test('long names with one start and one end differ on an axis', () => {
  const names = [
    'encoder.block.11.attention.weight',
    'encoder.block.12.attention.weight',
    'encoder.norm.out.weight',
    'bias',
  ];
  assert.equal(shortenAll(names, 14), ['…11.attention…', '…12.attention…', '…norm.out.wei…', 'bias']);
});

test('a resumed run forgets the faults and the rows of the steps that it replaces', () => {
  const history = historyOf([moments([[1], [2]]), moments([[1], [3]]), moments([[1], [NaN]])]);
  history.cutFrom(2);
  const { faults, byFeature } = history.kept!;
  assert.equal([faults.of(0), [...byFeature.rowsOf(0, EVERYTHING, 9).values[0]]], [undefined, [1.5, 2]]);
  history.cutFrom(0);
  assert.is(history.kept, undefined);
});

test('masses are shared out among bins by their overlap, and none is lost', () => {
  const masses: Mass[] = [
    [-1, 1, 4],
    [1.5, 1.5, 3],
    [2, 2, 1],
    [Infinity, Infinity, 7],
  ];
  const { below, counts, above } = rebin(masses, evenEdges([0, 2], 2));
  assert.equal([below, ...counts, above], [2, 2, 4, 7]);
});

test('a far outlier is left outside the edges, and a constant gets some', () => {
  const bulk = Array.from({ length: 1000 }, (_, value): Mass => [value, value, 1]);
  assert.equal(
    [bulkOf(bulk), bulkOf([...bulk, [1e9, 1e9, 1]])],
    [
      [0, 999],
      [0, 998],
    ],
  );
  assert.equal([...evenEdges([100, 100], 2)], [99, 100, 101]);
});

test.run();

import { map, of } from 'rxjs';
import { moments, scanCovariance, scanHistogram, scanMoments, scanQuantiles } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { assertClose } from '../../support/assertions.js';
import { chromiumSuite } from '../../support/chromium.js';
import {
  card,
  csvOf,
  eventually,
  inkOf,
  openLibrary,
  rowsOf,
  statesOf,
  STRICT_POLICY,
} from '../../support/dashboard.js';

const test = chromiumSuite('Snapshots and kernels');

test('every kind of snapshot is shown, from a record and after structuredClone', async (page) => {
  const data = Float32Array.from({ length: 300_000 }, (_, index) =>
    index === 7 ? NaN : index % 150_000 === 9 ? 0 : index,
  );
  const streams = {
    few: of({
      xs: [
        [1, 7, NaN],
        [3, 7, 0],
      ],
    }).pipe(
      scanMoments(),
      map((stats) => structuredClone(stats)),
    ),
    many: of(moments({ data, shape: [2, 150_000] })),
    bins: of([-1, 0.5, 1.5, 1.5, NaN]).pipe(scanHistogram({ edges: [0, 1, 2], featureAxis: null })),
    ranks: of(Array.from({ length: 101 }, (_, index) => index)).pipe(scanQuantiles({ featureAxis: null })),
    pairs: of([
      [1, 4],
      [2, 2],
      [3, 0],
    ]).pipe(
      scanCovariance(),
      map((stats) => structuredClone(stats)),
    ),
    damaged: of({ kind: 'histogram', count: 1, featureAxis: [] }),
  };
  const { url, close } = await serveDashboard(streams, { port: 0 });
  try {
    await page.goto(url);
    await eventually(
      () => rowsOf(card(page, 'few · xs: Mean ± std and range by feature')),
      [
        ['0', '2', '1', '1', '3'],
        ['1constant', '7', '0', '7', '7'],
        ['2non-finite', 'NaN', 'NaN', 'NaN', 'NaN'],
      ],
    );
    const trend = card(page, 'few · xs: Mean ± std and range over time');
    // The variance of 1, 3, 7 and 7 is 6.75.
    await eventually(() => rowsOf(trend), [['0', '4.5', '2.598', '1', '7']]);
    await trend.getByLabel('Feature').selectOption('Feature 0');
    assert.equal(await rowsOf(trend), [['0', '2', '1', '1', '3']]);

    const many = card(page, 'many: Mean ± std and range by feature');
    for (const flag of ['1 non-finite: 7', '1 constant: 9']) await many.getByText(flag).waitFor();
    const bins = card(page, 'bins: Histogram');
    assert.ok((await inkOf(bins)).topAt >= 0.49);
    assert.equal((await csvOf(bins)).slice(1), ['-Infinity,0,1', '0,1,1', '1,2,2', '2,Infinity,0', 'NaN,NaN,1']);
    const ranks = (await csvOf(card(page, 'ranks: Quantiles over time')))[1].split(',').map(Number);
    assertClose(ranks, [0, 5, 25, 50, 75, 95], 0.01);
    await eventually(() => rowsOf(card(page, 'pairs: Correlation')), [['0 and 1', '-1']]);
    assert.match((await statesOf(page))[5], /^damaged \| failed/);
  } finally {
    await close();
  }
});

for (const allowed of [true, false]) {
  test(`the core operators run in a page whose policy ${allowed ? 'allows' : 'forbids'} WebAssembly`, async (page) => {
    await page.addInitScript(() => {
      const construct = (target: any, args: unknown[]) => ((window as any).instance = new target(...args));
      WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct });
    });
    await openLibrary(page, STRICT_POLICY + (allowed ? " 'wasm-unsafe-eval'" : ''));
    const found = await page.evaluate(async () => {
      // Debugger calls are exempt from the policy until they yield.
      await new Promise((resolve) => setTimeout(resolve));
      // Each of 16 features alternates between its index − 2 and its index + 2.
      const data = Float32Array.from({ length: 4096 * 16 }, (_, index) => (index % 16) + (index & 16 ? 2 : -2));
      const batch$ = lib.of({ data, shape: [4096, 16] });
      const shards$ = lib.merge(batch$.pipe(lib.scanMoments()), batch$.pipe(lib.scanMoments()));
      const stats: any = await lib.lastValueFrom(shards$.pipe(lib.mergeStats()));
      const scaled: any = await lib.lastValueFrom(batch$.pipe(lib.standardize(stats)));
      const mean = await lib.lastValueFrom(lib.of(1, 1e18, 2, 4).pipe(lib.windowedMean(2)));
      const figures = [stats.count, stats.mean.get(5), stats.std.get(5), scaled.get(0, 5), scaled.get(4095, 15), mean];
      return { figures, usedWebAssembly: 'instance' in window };
    });
    assertClose(found.figures, [8192, 5, 2, -1, 1, 3]);
    assert.is(found.usedWebAssembly, allowed);
  });
}

test.run();

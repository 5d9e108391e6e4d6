import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { chromiumSuite } from '../support/chromium.js';
import { openLibrary, STRICT_POLICY } from '../support/dashboard.js';

const test = chromiumSuite('Kernels');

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
      const values = [stats.count, stats.mean.get(5), stats.std.get(5), scaled.get(0, 5), scaled.get(4095, 15), mean];
      return { values, usedWebAssembly: 'instance' in window };
    });
    assertClose(found.values, [8192, 5, 2, -1, 1, 3]);
    assert.is(found.usedWebAssembly, allowed);
  });
}

test.run();

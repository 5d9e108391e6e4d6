import { buildSync } from 'esbuild';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';

const test = chromiumSuite('training loops');

async function load(page: Page) {
  await page.goto('about:blank');
  const contents = `
    export { fromLoop, readTensors } from './src/entries/index.ts';
    export { fromFit } from './src/entries/tfjs.ts';
    export { lastValueFrom, Subject, takeUntil, timer, toArray } from 'rxjs';`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    globalName: 'library',
  });
  await page.addScriptTag({ content: outputFiles[0].text });
}

test('a page gets its timers and frames during an endless loop', async (page) => {
  await load(page);
  const steps = await page.evaluate(async () => {
    const { fromLoop, lastValueFrom, Subject, takeUntil } = (globalThis as any).library;
    const stop$ = new Subject();
    const step = (index: number) => {
      if (index === 0) setTimeout(() => requestAnimationFrame(() => stop$.next()));
      return index + 1;
    };
    return lastValueFrom(fromLoop(Array(2 ** 32 - 1).keys(), step).pipe(takeUntil(stop$)));
  });
  assert.ok(steps > 0 && steps < 2 ** 32 - 1);
});

test('WebGL tensors that tidy disposes are read in order without blocking, and none is left', async (page) => {
  await load(page);
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('@tensorflow/tfjs/dist/tf.min.js') });
  const result = await page.evaluate(async () => {
    const { tf, library } = globalThis as any;
    tf.env().set('WEBGL_CPU_FORWARD', false);
    await tf.setBackend('webgl');
    const source = new library.Subject();
    let early = 0;
    const read$ = source.pipe(library.readTensors());
    read$.subscribe(() => early++);
    const all = library.lastValueFrom(read$.pipe(library.toArray()));
    for (const x of [1, 2, 3]) tf.tidy(() => source.next(tf.fill([2], x).sum()));
    const atOnce = early;
    source.complete();
    return { backend: tf.getBackend(), atOnce, values: await all, left: tf.memory().numTensors };
  });
  assert.equal(result, { backend: 'webgl', atOnce: 0, values: [2, 4, 6], left: 0 });
});

test("with no frames and no nested timers, as in a hidden tab, training goes on beside the user's callbacks", async (page) => {
  await load(page);
  await page.evaluate(() => void (window.requestAnimationFrame = () => 0));
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('@tensorflow/tfjs/dist/tf.min.js') });
  const result = await page.evaluate(async () => {
    const { tf, library } = globalThis as any;
    tf.env().set('WEBGL_CPU_FORWARD', false);
    await tf.setBackend('webgl');
    const { setTimeout } = window;
    let [isInTimer, nestedTimers, ends] = [false, 0, 0];
    (window as any).setTimeout = (work: () => void, ms: number) => {
      nestedTimers += Number(isInTimer);
      return setTimeout(() => ((isInTimer = true), work(), (isInTimer = false)), ms);
    };
    const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
    model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
    const own = { onEpochEnd: () => void ends++ };
    for (const callbacks of [own, [own], new tf.CustomCallback(own, 1)]) {
      await library.lastValueFrom(
        library.fromFit(model, tf.ones([4, 1]), tf.ones([4, 1]), { epochs: 3, yieldEvery: 1, callbacks }),
      );
    }
    return { ends, nestedTimers, flag: tf.env().get('USE_SETTIMEOUTCUSTOM'), keys: Object.keys(own) };
  });
  assert.equal(result, { ends: 9, nestedTimers: 0, flag: false, keys: ['onEpochEnd'] });
});

test.run();

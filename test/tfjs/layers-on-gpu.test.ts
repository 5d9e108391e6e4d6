// Chromium runs WebGL and WebGPU in software here, which shows the results and the bytes read back, but not the speed.
import { buildSync } from 'esbuild';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { randomFrom } from '../support/tensors.js';

const test = chromiumSuite('layer statistics on a GPU');
const { resolve } = createRequire(import.meta.url);

/** In standard deviations, as the doc comment of `summarizeLayers` states. */
const BOUND = 1e-5;

/** Gives the page `tf`, `library` and `reads`, which counts what comes back from the GPU. */
async function load(page: Page, backend: string) {
  // WebGPU needs a secure origin. The request is answered here, and goes nowhere.
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('https://layers.test/');
  const contents = `export { summarizeLayers } from 'rxjs-metrics'; export { fromFit } from 'rxjs-metrics/tfjs';`;
  const bundle = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    globalName: 'library',
    logLevel: 'error',
  });
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  await page.addScriptTag({ path: resolve('@tensorflow/tfjs/dist/tf.min.js') });
  await page.addScriptTag({ path: resolve('@tensorflow/tfjs-backend-webgpu/dist/tf-backend-webgpu.min.js') });
  const hasStarted = await page.evaluate(async (name) => {
    const { tf } = globalThis as any;
    if (!(await tf.setBackend(name))) return false;
    const [gpu, reads] = [tf.backend(), { bytes: 0, blocking: 0 }];
    const [read, readSync] = [gpu.read.bind(gpu), gpu.readSync.bind(gpu)];
    gpu.read = (id: object) => read(id).then((values: Float32Array) => ((reads.bytes += values.byteLength), values));
    gpu.readSync = (id: object) => (reads.blocking++, readSync(id));
    return Boolean(Object.assign(globalThis, { reads }));
  }, backend);
  assert.ok(hasStarted, `${backend} did not start`);
}

function exactly(values: number[]) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const std = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  return { mean, std, min: Math.min(...values), max: Math.max(...values) };
}

const random = randomFrom(1);
const [ROWS, SIDE] = [4096, 16];
const column = (valueOf: (uniform: number, row: number) => number) =>
  Array.from({ length: ROWS }, (_, row) => Math.fround(valueOf(random(), row)));
const COLUMNS = {
  plain: column((uniform) => 2 * uniform - 1),
  offset: column((uniform) => 1e5 + uniform),
  tiny: column((uniform) => 1e-30 * uniform),
  huge: column((uniform) => 1e30 * (uniform - 0.25)),
  sparse: column((_, row) => Number(row === 7)),
  dead: column(() => 0),
  constant: column(() => 0.1),
};
const NON_FINITE = [NaN, Infinity].map((fault) => column((uniform, row) => (row === 9 ? fault : uniform)));

for (const backend of ['webgl', 'webgpu']) {
  test(`on ${backend}, the statistics are within the bound at any offset and scale, and NaN shows`, async (page) => {
    await load(page, backend);
    const columns = [...Object.values(COLUMNS), ...NON_FINITE];
    const result = await page.evaluate(
      async ([columns, side]) => {
        const { tf, library, reads } = globalThis as any;
        const [offset, plain] = [tf.tensor(columns[1]), tf.tensor(columns[0], [columns[0].length, 1])];
        const images = tf.tidy(() => tf.tensor(columns).transpose().reshape([-1, side, side, columns.length]));
        const summary = library.summarizeLayers({
          conv: { activations: images, weights: offset },
          tanh: { activations: plain, activation: 'tanh' },
        });
        tf.dispose([images, offset, plain]);
        const { conv, tanh } = await summary;
        const [mean, std, min, max] = ['mean', 'std', 'min', 'max'].map((name) => [
          ...conv.activations[name].data,
          conv.weights[name],
        ]);
        const left = tf.memory().numTensors;
        return { mean, std, min, max, saturated: tanh.saturation.mean, blocking: reads.blocking, left };
      },
      [columns, SIDE] as const,
    );
    const places = [...Object.values(COLUMNS).entries(), [columns.length, COLUMNS.offset] as const];
    for (const [place, values] of places) {
      const { mean, std, min, max } = exactly(values);
      const errors = [result.mean[place] - mean, result.std[place] - std];
      assert.ok(
        errors.every((error) => Math.abs(error) <= BOUND * std),
        `column ${place}: ${errors} off, of ${std}`,
      );
      assert.equal([result.min[place], result.max[place]], [min, max]);
    }
    assert.equal(result.mean.slice(-3, -1), [NaN, Infinity]);
    const saturated = COLUMNS.plain.filter((value) => Math.abs(value) > 0.95).length / ROWS;
    assert.ok(Math.abs(result.saturated - saturated) < BOUND);
    assert.equal([result.blocking, result.left], [0, 0]);
  });

  test(`on ${backend}, watching changes no bit, never blocks, and reads the same bytes for any batch or image`, async (page) => {
    await load(page, backend);
    const [unwatched, watched, larger] = await page.evaluate(async () => {
      const { tf, library, reads } = globalThis as any;
      async function train(watchLayers: boolean | object, rows: number, side: number) {
        const kernelInitializer = tf.initializers.glorotUniform({ seed: 1 });
        const model = tf.sequential({
          layers: [
            tf.layers.conv2d({
              inputShape: [side, side, 2],
              filters: 3,
              kernelSize: 2,
              activation: 'tanh',
              kernelInitializer,
            }),
            tf.layers.globalAveragePooling2d({}),
            tf.layers.dense({ units: 1, kernelInitializer }),
          ],
        });
        model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
        const [xs, ys] = [
          [rows, side, side, 2],
          [rows, 1],
        ].map((shape) => tf.randomUniform(shape, 0, 1, 'float32', 2));
        const tensorsBefore = tf.memory().numTensors;
        Object.assign(reads, { bytes: 0, blocking: 0 });
        let looks = 0;
        await library
          .fromFit(model, xs, ys, { epochs: 3, shuffle: false, watchLayers })
          .forEach(({ layers }: any) => (looks += Number(layers !== undefined)));
        const result = { ...reads, looks, newTensors: tf.memory().numTensors - tensorsBefore };
        return { ...result, weights: await Promise.all(model.getWeights().map((weight: any) => weight.array())) };
      }
      return [await train(false, 4, 4), await train({ every: 1 }, 4, 4), await train({ every: 1 }, 32, 12)];
    });
    assert.equal(watched.weights, unwatched.weights);
    assert.equal([watched.looks, watched.newTensors, watched.blocking], [3, unwatched.newTensors, unwatched.blocking]);
    assert.ok(watched.bytes > unwatched.bytes);
    assert.is(larger.bytes, watched.bytes);
  });
}

test.run();

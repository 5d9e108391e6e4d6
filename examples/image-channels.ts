// Finds the mean and standard deviation of each colour channel of 8-bit images, and applies them in another layout.
import assert from 'node:assert/strict';
import { from, lastValueFrom, map } from 'rxjs';
import { batches, checkShape, scanMoments, standardize, toNdarray } from 'rxjs-metrics';

// 40 images as [N, H, W, C]: red rises from left to right, green from top to bottom, and blue from image to image.
const [count, side] = [40, 32];
const pixels = new Uint8Array(count * side * side * 3);
for (let pixel = 0; pixel < count * side * side; pixel++) {
  const [column, row, image] = [pixel % side, Math.floor(pixel / side) % side, Math.floor(pixel / side ** 2)];
  pixels.set([8 * column, 100 + 2 * row, 5 * image], 3 * pixel);
}
const images$ = from(batches({ data: pixels, shape: [count, side, side, 3] }, { batchSize: 16 }));

// By default the last axis is kept, and all others hold samples.
const stats = await lastValueFrom(images$.pipe(checkShape([null, side, side, 3]), scanMoments()));
for (const [channel, name] of ['red', 'green', 'blue'].entries()) {
  console.log(`${name}: ${stats.mean.get(channel).toFixed(2)} ± ${stats.std.get(channel).toFixed(2)}`);
}
assert.ok([124, 131, 97.5].every((expected, channel) => Math.abs(stats.mean.get(channel) - expected) < 1e-12));

// A PyTorch-style model wants [N, C, H, W]. The transpose is a view, and the scaled batches are row-major float32.
const scaled$ = images$.pipe(
  map((batch) => batch.transpose(0, 3, 1, 2)),
  standardize(stats, { featureAxis: 1 }),
);
const after = await lastValueFrom(scaled$.pipe(scanMoments({ featureAxis: 1 })));
for (const channel of [0, 1, 2]) {
  assert.ok(Math.abs(toNdarray(after.mean).get(channel)) < 1e-6);
  assert.ok(Math.abs(toNdarray(after.std).get(channel) - 1) < 1e-6);
}

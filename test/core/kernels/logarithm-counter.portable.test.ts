// Float32 goes through the kernel and float64 does not, so the same values in both must give the same sketch.
import { scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toStored } from '../../../src/statistics/index.js';
import { binWidth, keyOf, upperEdgeOf } from '../../../src/statistics/quantiles/keys.js';
import { lastOf } from '../../support/splits.js';
import { normalFrom, randomFrom } from '../../support/tensors.js';

const random = randomFrom(3);
const normal = normalFrom(4);

async function assertSameSketch(values: ArrayLike<number>, features: number, options = {}) {
  const data = Float32Array.from(values);
  const shape = [data.length / features, features];
  const [found, expected] = await Promise.all(
    [data, Float64Array.from(data)].map(async (kind) => {
      const stats: any = await lastOf([{ data: kind, shape }], scanQuantiles({ maxBins: 1e6, ...options }) as any);
      const fields = Object.values(toStored(stats).fields);
      return [
        stats.skipped,
        ...fields.map((field) => Array.from(field, (one) => (Object.is(one, -0) ? '-0' : one)).join()),
      ];
    }),
  );
  assert.equal(found, expected);
}

const anyFloat32 = () => new Float32Array(Uint32Array.of(random() * 2 ** 32).buffer)[0];

for (const relativeError of [0.003, 0.01, 0.2, 0.9]) {
  test(`relativeError ${relativeError}: any bits, and values on both sides of the end of a bin`, async () => {
    await assertSameSketch(Array.from({ length: 20_001 }, anyFloat32), 1, { relativeError, nonFinite: 'skip' });
    const width = binWidth(relativeError);
    const nearEnds = Array.from({ length: 40_003 }, () => {
      const end = upperEdgeOf(keyOf(2 ** (254 * random() - 126), width), width);
      return Math.sign(normal()) * end * (1 + normal() * 10 ** (-4 - 3 * random()));
    });
    await assertSameSketch(nearEnds, 1, { relativeError });
  });
}

test('features of zeros, of one sign, of subnormal numbers and of values that are not finite', async () => {
  const columns = [
    normal,
    () => 0,
    () => (random() < 0.5 ? 0 : -0),
    () => -1 - random(),
    () => Math.max(0, normal()),
    () => 1e-41 * normal(),
    () => (random() < 0.01 ? Infinity * normal() : normal()),
    () => (random() < 0.01 ? NaN : 3e38 * random()),
    () => NaN,
  ];
  const values = Array.from({ length: 1001 }, () => columns.map((draw) => draw())).flat();
  for (const nonFinite of ['skip', 'propagate']) await assertSameSketch(values, columns.length, { nonFinite });
});

test.run();

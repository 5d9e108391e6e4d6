// A window's distance from the places of its values is the distance of its sorted values, bit for bit.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { scanDistribution, scanQuantiles } from 'rxjs-metrics';
import { rulerOf, runMeasurer } from '../../src/drift/value-places.js';
import { ksDistance, roundAlike, samplesOf } from '../../src/statistics/index.js';
import { lastOf } from '../support/splits.js';
import { normalFrom, randomFrom } from '../support/tensors.js';

const normal = normalFrom(5);
const random = randomFrom(6);

const sources: Record<string, () => number> = {
  'normal values': normal,
  'float32 values': () => Math.fround(normal()),
  'heavy tails': () => Math.tan(Math.PI * random()),
  'tenths, which tie': () => Math.round(300 * normal()) / 10,
  'mostly zeros': () => (random() < 0.7 ? 0 : normal()),
};
const gatherers = {
  'exact bins': () => scanDistribution({ maxBins: 4096, emit: 'last' }),
  'wide bins': () => scanDistribution({ maxBins: 128, emit: 'last' }),
  'a weighted sketch': () => scanQuantiles({ weight: () => 0.1 + random(), emit: 'last' }),
};

for (const [kind, gather] of Object.entries(gatherers)) {
  test(`against ${kind}`, async () => {
    for (const [name, draw] of Object.entries(sources)) {
      const training = Array.from({ length: 600 }, draw);
      const { finite } = samplesOf(await lastOf(training, gather() as any))(0);
      const round = roundAlike(finite);
      const measure = runMeasurer([rulerOf(round(finite)[0])]);
      for (const shift of [0, 0.3, -1000, 1000]) {
        const onEdges = [finite.lows[3], finite.highs[40], training[0], NaN, -Infinity];
        const runs = [1, 7, 100].map((length) => Float64Array.from({ length }, () => draw() + shift));
        runs.push(Float64Array.from(onEdges));
        for (const run of runs) run.sort();
        const values = Float64Array.from(runs.flatMap((run) => [...run]).filter(Number.isFinite)).sort();
        const sample = {
          lows: values,
          highs: values,
          middles: values,
          weights: values.map(() => 1),
          min: NaN,
          max: NaN,
        };
        assert.equal(measure(runs)(0), { size: 111, missing: 2, distance: ksDistance(...round(sample)) }, name);
      }
    }
  });
}

test.run();

// Never rewrite the fixtures: every later release must open them.
import { readFileSync } from 'node:fs';
import {
  classificationMetrics,
  confusionMatrix,
  fromPort,
  mergeStats,
  postStats,
  quantile,
  scanMoments,
  scanStats,
  serializeStats,
} from 'rxjs-metrics';
import { decodeStats } from 'rxjs-metrics/formats';
import { publishStats, watchStats } from 'rxjs-metrics/nats';
import { firstValueFrom, from, lastValueFrom, of } from 'rxjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFrame } from '../../src/transport/wire/frame.js';
import { readWireStats } from '../../src/transport/wire/stats.js';
import { assertClose, collect, plain } from '../support/assertions.js';
import { natsSuite } from '../support/nats.js';
import { lastOf } from '../support/splits.js';
import { everythingNew, words } from './version-2.js';

const readers = { json: decodeStats, npz: decodeStats, bin: (bytes) => readWireStats(readFrame(bytes)) };

for (const [extension, read] of Object.entries(readers)) {
  const open = (): any => read(readFileSync(`test/releases/fixtures/version-2.${extension}`));

  test(`version-2.${extension} opens whole`, () => {
    const { distribution, classification, regression, custom, grouped, pixels } = open();
    assert.equal(distribution.featureNames, ['größe', '__proto__']);
    assert.equal([quantile(distribution, 1), distribution.counts, distribution.nonFinite].map(plain), [
      [6, 0.6],
      [3, 2],
      [0, 1],
    ]);
    assert.equal(plain(confusionMatrix(classification)).flat(), [2, 0, 1, 1]);
    const { top1, auroc, logLoss }: any = classificationMetrics(classification);
    assertClose([top1, auroc, logLoss], [3 / 4, 3 / 4, -Math.log(0.75 * 0.5 * 0.875 * 0.375) / 4]);
    assertClose([regression.mae, regression.r2, regression.pearson], [1, 1 - 5 / 14, 18 / Math.sqrt(14 * 24)]);
    assert.equal(custom.value, { all: ['a', 'bc'], lengths: Uint8Array.of(1, 2) });
    assert.equal([grouped.mean, grouped.run.grouped], [6, true]);
    assert.equal([plain(pixels.std), pixels.inputScale], [[1, 2, 4], 1 / 255]);
  });

  test(`version-2.${extension} resumes, and merges with new snapshots`, async () => {
    const stored = open();
    const decay = { halfLife: 10, clock: { now: () => 1010 } };
    const { count, mean } = await lastOf([1], scanMoments({ decay, resumeFrom: stored.decayed }));
    assertClose([count, mean], [1.5, 2]);
    assert.is((await lastOf(['d'], scanStats(words, { resumeFrom: stored.custom }))).value.all.join(), 'a,bc,d');

    const fresh = await everythingNew();
    for (const key of ['distribution', 'classification', 'regression', 'custom']) {
      const parts$ = from([stored[key], { ...fresh[key], origin: 'rank-1' }]);
      const total: any = await lastValueFrom(parts$.pipe(mergeStats({ statistics: [words] })));
      assert.is(total.count, 2 * stored[key].count, key);
    }
  });
}

const withOrigins = async () => Object.values(await everythingNew()).filter(({ origin }: any) => origin) as any[];

test('each new kind crosses a port unchanged', async () => {
  for (const stats of await withOrigins()) {
    const { port1, port2 } = new MessageChannel();
    of(stats).pipe(postStats(port1)).subscribe();
    assert.is(serializeStats(await lastValueFrom(fromPort(port2)).finally(() => port1.close())), serializeStats(stats));
  }
});

test.run();

const natsTest = natsSuite('version 2 in a bucket');

natsTest('each new kind crosses NATS unchanged', async ({ open }) => {
  const connection = await open();
  for (const [place, stats] of (await withOrigins()).entries()) {
    const bucket = `kind-${place}`;
    await collect(of(stats).pipe(publishStats(connection, { bucket, key: 'rank-0' })));
    assert.is(serializeStats(await firstValueFrom(watchStats(connection, { bucket }))), serializeStats(stats));
  }
});

natsTest.run();

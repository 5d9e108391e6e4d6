// What a build of 0.1.0 wrote. Never rewrite the fixtures.
import { readFileSync } from 'node:fs';
import { Kvm } from '@nats-io/kv';
import { from } from 'rxjs';
import { scanMoments } from 'rxjs-metrics';
import { readLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bucket, publish, startWatcher, valuesOf } from '../transport/nats/job.js';
import { collect } from '../support/assertions.js';
import { natsSuite } from '../support/nats.js';

const pathOf = (name: string) => `test/releases/fixtures/${name}`;
const jsonOf = (name: string) => JSON.parse(readFileSync(pathOf(name), 'utf8'));

test('a log of 0.1.0 opens whole', async () => {
  const entries = await collect(readLog(pathOf('log-0.1.0.jsonl')));
  assert.equal(
    entries.map(({ step, metrics }) => [step, metrics]),
    [
      [0, { loss: 2, accuracy: 0.5 }],
      [1, { loss: NaN }],
      [2, { loss: 0.1, accuracy: 0.75 }],
    ],
  );
});

test.run();

const natsTest = natsSuite('a bucket of 0.1.0');

natsTest('a new worker with names joins it, and the total has both', async ({ open }) => {
  const connection = await open();
  const store = await new Kvm(connection).create(bucket);
  for (const [key, value] of Object.entries<string>(jsonOf('bucket-0.1.0.json'))) {
    await store.put(key, Buffer.from(value, 'base64'));
  }
  await publish(connection, 'new', from(valuesOf(1)).pipe(scanMoments({ featureNames: ['loss'] })));
  await startWatcher(connection).reaches([...valuesOf(0), ...valuesOf(1)]);
  assert.is(Buffer.from((await store.get('new'))!.value).toString('latin1', 0, 4), 'RXM\x03');
});

natsTest.run();

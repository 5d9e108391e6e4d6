import { resolve } from 'node:path';
import { readLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { collect } from '../support/assertions.js';
import { compared } from '../support/logs.js';

const sweep = resolve('test/releases/fixtures/recorded-run-1');

test('a run that recordRun stored as version 1 opens whole', async () => {
  const [{ run, params, state, message }] = (await compared(sweep)).rows;
  assert.equal(
    [run, params, state, message],
    ['first try', { 'adam/lr': 0.1, sizes: '[2,3]' }, 'failed', 'RangeError: out of memory'],
  );
  const entries: any[] = await collect(readLog(resolve(sweep, 'first_try')));
  assert.equal(
    entries.map(({ step, epoch, phase, metrics }) => [step, epoch, phase, metrics.loss].join(' ')),
    ['0 0 batch 4', '1 0 batch 0.5', '2 0 batch NaN'],
  );
  assert.equal([entries[0].layers.dense.weights.mean, entries[1].snapshots.errors.std], [3, 1]);
});

test.run();

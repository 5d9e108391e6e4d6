import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { lastValueFrom, of } from 'rxjs';
import { combineStats, fromPort, moments, postStats, quantile, serializeStats } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { mostBytesFor, readBlocks, writeBlocks } from '../../../src/transport/wire/blocks.js';
import { writeFrame } from '../../../src/transport/wire/frame.js';
import { readFrame } from '../../../src/transport/wire/frame.js';
import { readWireStats, writeWireStats } from '../../../src/transport/wire/stats.js';
import { snapshotsIn } from '../../../src/core/engine/index.js';
import { assertClose, assertThrows, plain } from '../../support/assertions.js';
import { everyKind } from './samples.js';

const write = (stats: unknown) => writeWireStats(snapshotsIn(stats));
const read = (bytes: Uint8Array): any => readWireStats(readFrame(bytes));
const fixture = readFileSync('test/transport/wire/fixtures/version-1.bin');

test('every kind of snapshot comes back bit for bit, alone or in a record with any keys', async () => {
  const record = await everyKind();
  for (const stats of [record, ...Object.values(record), { ['__proto__']: record.loss, '': moments(NaN) }]) {
    assert.is(serializeStats(read(write(stats))), serializeStats(stats));
  }
});

test('every kind of snapshot crosses a port unchanged', async () => {
  const record = await everyKind();
  const { port1, port2 } = new MessageChannel();
  of(record).pipe(postStats(port1)).subscribe();
  deepStrictEqual(await lastValueFrom(fromPort(port2)).finally(() => port1.close()), record);
});

test('bytes of version 1 open, and merge with new snapshots', async () => {
  const stats = read(fixture);
  assert.equal([stats.loss.origin, stats.loss.position, stats.loss.mean, stats.loss.std], ['rank-0', 1, 6, 2]);
  assertClose(plain(stats.moments.variance), [14 / 3, 0.14 / 3]);
  assertClose(plain(quantile(stats.quantiles, 0.5)), [2, 0.2], 0.01);
  assert.equal(plain(stats.histogram.bins).flat(), [1, 2, 3, 0]);
  assertClose(stats.covariance.covariance.get(0, 1), 1.4 / 3);
  const doubled: any = combineStats(stats, await everyKind());
  assert.equal(
    Object.values(doubled).map(({ count }: any) => count),
    [6, 6, 6, 6, 4],
  );
});

test('blocks keep every value, whether constant, float32 or neither', () => {
  const run = fc.oneof(
    fc.tuple(fc.double(), fc.nat(600)).map(([value, length]) => Array<number>(length).fill(value)),
    fc.array(fc.float(), { maxLength: 600, size: 'max' }),
    fc.array(fc.oneof(fc.double(), fc.constantFrom(0, -0, NaN))),
  );
  const survives = (runs: number[][]) => {
    const values = Float64Array.from(runs.flat());
    const view = new DataView(new ArrayBuffer(mostBytesFor(values.length)));
    const end = writeBlocks(values, view, 0);
    const got = readBlocks(values.length, view, 0);
    deepStrictEqual([got.end, [...got.values]], [end, [...values]]);
  };
  fc.assert(fc.property(fc.array(run, { maxLength: 3 }), survives), { seed: 1, numRuns: 60 });
});

test('blocks are laid out as documented', () => {
  const bytesOf = (...values: number[]) => {
    const view = new DataView(new ArrayBuffer(mostBytesFor(values.length)));
    return Buffer.from(view.buffer, 0, writeBlocks(Float64Array.from(values), view, 0)).toString('hex');
  };
  assert.equal(
    [bytesOf(1, 1, 1), bytesOf(1, 2), bytesOf(0.1)],
    ['00000000000000f03f', '040000803f00000040', '089a9999999999b93f'],
  );
});

test('any changed byte and any cut is a FormatError', () => {
  const bytes = write(moments([[1, 0.1]]));
  for (let index = 0; index < bytes.length; index++) {
    assertThrows(() => read(bytes.subarray(0, index)), 'FormatError');
    assertThrows(() => read(bytes.map((byte, place) => (place === index ? byte ^ 1 : byte))), 'FormatError');
  }
});

test('a header that promises more than the body holds is refused before any memory is taken', () => {
  const listing = { kind: 'moments', shape: [], featureAxis: [], skipped: 0 };
  assertThrows(
    () => read(writeFrame({ snapshots: [{ ...listing, fields: [['mean', 2 ** 40]] }] })),
    'FormatError',
    'too few bytes',
  );
  for (const snapshots of [undefined, [], [null], [{ ...listing, fields: [] }], [{ fields: [['mean', -1]] }]]) {
    assertThrows(() => read(writeFrame({ snapshots })), 'FormatError');
  }
});

test.run();

// A profile holds text, dates and whole snapshots, which every transport must carry.
import { MessageChannel } from 'node:worker_threads';
import { firstValueFrom, from, lastValueFrom, of, skipWhile } from 'rxjs';
import { fromPort, mergeStats, postStats, scanProfile, type Profile } from 'rxjs-metrics';
import { watchStats } from 'rxjs-metrics/nats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { natsSuite } from '../support/nats.js';
import { bucket, publish } from './nats/job.js';

const shards = [
  [
    { size: 1, city: 'Oslo', at: new Date(5) },
    { size: 2, city: '\ud800' },
  ],
  [{ at: new Date(9), city: 'Oslo', size: 6, late: true }],
];

function assertWhole({ count, columns: { size, city, at, late } }: any) {
  assert.equal([count, size.moments.mean, city.categories.categories], [3, 3, ['Oslo', '\ud800']]);
  assert.equal([+at.earliest, +at.latest, at.missing, late.missing], [5, 9, 1, 2]);
}

test('profiles cross a port, and merge', async () => {
  const channels = shards.map(() => new MessageChannel());
  shards.forEach((rows, rank) => from(rows).pipe(scanProfile(), postStats(channels[rank].port1)).subscribe());
  const [first, second] = channels.map(({ port2 }) => fromPort<Profile>(port2));
  const total = lastValueFrom(first.pipe(mergeStats(second)));
  assertWhole(await total.finally(() => channels.forEach(({ port1 }) => port1.close())));
});

test.run();

const withNats = natsSuite('profiles through NATS');

withNats('profiles cross a bucket, and merge', async ({ open }) => {
  const connection = await open();
  for (const [rank, rows] of shards.entries()) await publish(connection, `w${rank}`, of(rows).pipe(scanProfile()));
  const totals$ = watchStats<Profile>(connection, { bucket }).pipe(mergeStats());
  assertWhole(await firstValueFrom(totals$.pipe(skipWhile(({ count }) => count < 3))));
});

withNats.run();

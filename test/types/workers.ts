import { MessageChannel as NodeChannel, parentPort, Worker as Thread } from 'node:worker_threads';
import { connect, wsconnect } from '@nats-io/transport-node';
import { of } from 'rxjs';
import { fromPort, mergeStats, postStats, scanMoments, type Moments, type Stats } from 'rxjs-metrics';
import { publishStats, watchStats } from 'rxjs-metrics/nats';
import { typeOf } from './expect.js';

const stats$ = of(1, 2).pipe(scanMoments());
const ports = [
  new Thread('w.js'),
  parentPort!,
  new NodeChannel().port1,
  new Worker('w.js'),
  new MessageChannel().port1,
  self,
];
for (const port of ports) {
  typeOf(stats$.pipe(postStats(port))).emits<Moments<number>>();
  typeOf(fromPort(port)).emits<Stats>();
  typeOf(fromPort<Moments<number>>(port).pipe(mergeStats())).emits<Moments<number>>();
}
// @ts-expect-error It is null outside a worker.
postStats(parentPort);

for (const connection of [await connect(), await wsconnect()]) {
  typeOf(stats$.pipe(publishStats(connection, { bucket: 'job', key: 'a' }))).emits<Moments<number>>();
  typeOf(watchStats(connection, { bucket: 'job' })).emits<Stats>();
  typeOf(watchStats<{ loss: Moments<number> }>(connection, { bucket: 'job' })).emits<{ loss: Moments<number> }>();
  // @ts-expect-error A number is not a snapshot.
  of(1).pipe(publishStats(connection, { bucket: 'job', key: 'a' }));
  // @ts-expect-error The key is required.
  publishStats(connection, { bucket: 'job' });
}
// @ts-expect-error The connection must be awaited.
watchStats(connect(), { bucket: 'job' });

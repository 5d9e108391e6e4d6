import { Kvm } from '@nats-io/kv';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { HOW_TO_GET_NATS, NatsServer, natsServerPath } from '../../../bench/nats-server.js';
import { freePort } from '../../support/prometheus.js';
import { bucket, startWatcher, startWorker, valuesOf } from './job.js';

const pause = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** Asks again, as a cluster needs a while to elect its leader or to miss a node. */
async function eventually<T>(ask: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 60_000; ; await pause(250)) {
    try {
      return await ask();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

if (!natsServerPath) test.skip(`a NATS cluster; ${HOW_TO_GET_NATS}`);
else {
  test('workers and watchers go on when the node that holds the bucket is back', async () => {
    const ports = [await freePort(), await freePort(), await freePort()];
    const routes = ports.map((port) => `"nats://127.0.0.1:${port}"`).join(', ');
    const servers = ports.map(
      (port, index) =>
        new NatsServer({
          config: `server_name: n${index}\ncluster { name: c, listen: "127.0.0.1:${port}", routes: [${routes}] }`,
        }),
    );
    const connections: NatsConnection[] = [];
    try {
      for (const server of servers)
        connections.push(await connect({ servers: (await server.start()).address, ignoreClusterUpdates: true }));
      const store = await eventually(() => new Kvm(connections[0]).create(bucket));
      const holder = Number((await store.status()).streamInfo.cluster!.leader!.slice(1));
      const connection = connections[(holder + 1) % 3];
      const [a, b] = [valuesOf(0), valuesOf(1)];
      const [early, watcher] = [startWorker(connection, 'a'), startWatcher(connection)];
      early.feed(a.slice(0, 20));
      await watcher.reaches(a.slice(0, 20));

      // The others take minutes to miss a node that crashed, and until then requests only time out.
      await servers[holder].kill('SIGINT');
      early.feed(a.slice(20));
      await eventually(async () =>
        assert.is((await new Kvm(connection).create(bucket).catch((error) => error)).code, 10118),
      );
      const [late, lateWatcher] = [startWorker(connection, 'b'), startWatcher(connection)];
      late.feed(b);
      await pause(1000);
      await servers[holder].start();
      await Promise.all([early.finish(), late.finish()]);
      for (const one of [watcher, lateWatcher]) await eventually(() => one.reaches([...a, ...b]));
    } finally {
      await Promise.all(connections.map((connection) => connection.close()));
      await Promise.all(servers.map((server) => server.remove()));
    }
  });
}

test.run();

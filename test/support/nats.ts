import { connect, type ConnectionOptions, type NatsConnection } from '@nats-io/transport-node';
import { suite } from 'uvu';
import { HOW_TO_GET_NATS, NatsServer, natsServerPath } from '../../bench/nats-server.js';

export interface Nats {
  server: NatsServer;
  /** A new connection, which comes back quickly after an outage and is closed after the test. */
  open(options?: ConnectionOptions): Promise<NatsConnection>;
}

/** Tests that get a nats-server each. Without the program they are skipped, with a message that names `subject`. */
export function natsSuite(subject: string) {
  const tests = suite(subject);
  if (!natsServerPath) tests.skip(`${subject}; ${HOW_TO_GET_NATS}`);

  function test(
    name: string,
    body: (nats: Nats) => Promise<void>,
    setup?: ConstructorParameters<typeof NatsServer>[0],
  ) {
    if (!natsServerPath) return;
    tests(name, async () => {
      const server = new NatsServer(setup);
      const connections: NatsConnection[] = [];
      async function open(options: ConnectionOptions = {}) {
        const quick = { maxReconnectAttempts: -1, reconnectTimeWait: 25, reconnectJitter: 5 };
        const connection = await connect({ servers: server.address, ...quick, ...options });
        connections.push(connection);
        return connection;
      }
      try {
        await body({ server: await server.start(), open });
      } finally {
        await Promise.all(connections.map((connection) => connection.close()));
        await server.remove();
      }
    });
  }
  return Object.assign(test, { run: () => tests.run() });
}

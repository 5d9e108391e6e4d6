import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

export const hasPrometheus = spawnSync('promtool', ['--version']).status === 0;
export const NO_PROMETHEUS = 'against Prometheus; put it on the PATH (Debian: apt-get install prometheus)';

/** For a server that cannot pick a port and say which. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

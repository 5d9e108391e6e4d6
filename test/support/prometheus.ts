import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from './binary-files.js';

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

/** Runs a Prometheus that scrapes `target`. A query waits until it has a result. */
export async function withPrometheus(
  target: string,
  check: (query: (text: string) => Promise<any[]>) => Promise<void>,
) {
  const folder = scratchFolder();
  const job = { job_name: 'model', scrape_interval: '200ms', static_configs: [{ targets: [target] }] };
  writeFileSync(folder('prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    `--config.file=${folder('prometheus.yml')}`,
    `--storage.tsdb.path=${folder('data')}`,
    `--web.listen-address=${address}`,
  ];
  async function query(text: string): Promise<any[]> {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(200)) {
      const answer = await fetch(`http://${address}/api/v1/query?query=${encodeURIComponent(text)}`)
        .then((reply) => reply.json())
        .catch(() => {});
      if (answer?.data?.result.length > 0) return answer.data.result;
    }
    return [];
  }
  const server = spawn('prometheus', flags, { stdio: 'ignore' });
  try {
    await check(query);
  } finally {
    server.kill('SIGKILL');
  }
}

// The steps of docs/serving.md as the page has them, and then the service under a real Prometheus.
import { execFile, execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandPath } from '../support/command.js';
import { hasPrometheus, NO_PROMETHEUS, withPrometheus } from '../support/prometheus.js';

const page = readFileSync('docs/serving.md', 'utf8');
const blocksOf = (language: string) =>
  [...page.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, 'gms'))].map(([, text]) => text);
const [fit, serve, load] = blocksOf('sh').map((text) =>
  text.trim().replace('npx rxjs-metrics', `node ${commandPath}`).replace('npx tsx', 'node --import tsx'),
);
const [fitOutput, loadOutput] = blocksOf('text');
const children: ChildProcess[] = [];
let url: string;

const shell = async (command: string) => (await promisify(execFile)('sh', ['-c', command])).stdout;
const post = (body: string) => fetch(`${url}/scale`, { method: 'POST', body });

test.after(() => children.forEach((child) => child.kill('SIGKILL')));

test('fit prints what the page shows, and the service starts on loopback', async () => {
  assert.is(execFileSync('sh', ['-c', fit], { encoding: 'utf8' }), fitOutput);
  const service = spawn('sh', ['-c', `exec ${serve} --port 0`], { stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(service);
  const line = await new Promise((resolve, reject) => service.once('exit', reject).stdout.once('data', resolve));
  url = /http:\/\/127\.0\.0\.1:\d+/.exec(String(line))![0];
});

test('a request is scaled by name, and a bad one gets a 400', async () => {
  for (const bad of ['{', '[]', 'null', '{"wind":1}', '{"wind":"1","temp_min":1,"temp_max":1,"precipitation":1}']) {
    const response = await post(bad);
    assert.equal([response.status, Object.keys(await response.json())], [400, ['error']]);
  }
  // The medians of the table, by NumPy.
  const scaled = await post('{"id":"x","wind":3,"temp_min":8.3,"temp_max":15.6,"precipitation":0}');
  assert.equal(await scaled.json(), { precipitation: 0, temp_max: 0, temp_min: 0, wind: 0 });
});

test('a request that is sent in chunks is scaled, unless it is over 1 MiB', async () => {
  const medians = '{"wind":3,"temp_min":8.3,"temp_max":15.6,"precipitation":0}';
  const inChunks = (...parts: string[]) =>
    fetch(`${url}/scale`, { method: 'POST', body: new Blob(parts).stream(), duplex: 'half' } as RequestInit);
  assert.equal(await (await inChunks(medians)).json(), { precipitation: 0, temp_max: 0, temp_min: 0, wind: 0 });
  const refused = await inChunks(medians, ' '.repeat(1 << 20));
  assert.is(refused.status, 400);
  assert.match((await refused.json()).error, '1 MiB');
});

test('the rows as they are raise no alarm, and a shifted field raises its own', async () => {
  assert.is(await shell(`${load.replace(/ --shift.*/, '')} --url ${url}`), loadOutput.replace('} 1', '} 0'));
  assert.is(await shell(`${load} --url ${url}`), loadOutput);
});

if (!hasPrometheus) test.skip(NO_PROMETHEUS);
else {
  test('promtool has no complaint, and Prometheus scrapes the alarm and the latency', async () => {
    const input = await (await fetch(`${url}/metrics`)).text();
    const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
    assert.equal([status, stderr], [0, '']);

    await withPrometheus(new URL(url).host, async (query) => {
      const alarms = await query(/`(min_over_time.*?)`/.exec(page)![1]);
      assert.equal(
        alarms.map(({ metric }) => metric.feature),
        ['wind'],
      );
      assert.ok(Number((await query('latency_seconds{quantile="0.99"}'))[0].value[1]) > 0);
    });
  });
}

test.run();

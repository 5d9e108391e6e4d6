// The steps of docs/serving.md as the page has them, and then the service under a real Prometheus.
import { execFile, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commandPath } from '../support/command.js';
import { hasPrometheus, NO_PROMETHEUS, withPrometheus } from '../support/prometheus.js';

const page = readFileSync('docs/serving.md', 'utf8');
const blocksOf = (language: string) =>
  [...page.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, 'gms'))].map(([, text]) => text);
const [profile, serve, load] = blocksOf('sh').map((text) =>
  text.trim().replace('npx rxjs-metrics', `node ${commandPath}`).replace('npx tsx', 'node --import tsx'),
);
const [loadOutput] = blocksOf('text');
const children: ChildProcess[] = [];
let url: string;

const shell = async (command: string) => (await promisify(execFile)('sh', ['-c', command])).stdout;
const post = (body: string) => fetch(`${url}/scale`, { method: 'POST', body });

test.after(() => children.forEach((child) => child.kill('SIGKILL')));

async function start(command: string): Promise<string> {
  const service = spawn('sh', ['-c', `exec ${command} --port 0`], { stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(service);
  const line = await new Promise((resolve, reject) => service.once('exit', reject).stdout.once('data', resolve));
  return /http:\/\/127\.0\.0\.1:\d+/.exec(String(line))![0];
}

// The medians of the table, by NumPy.
const MEDIANS = '{"id":"x","wind":3,"temp_min":8.3,"temp_max":15.6,"precipitation":0,"weather":"sun"}';
const SCALED = {
  ...{ precipitation: 0, temp_max: 0, temp_min: 0, wind: 0 },
  ...{ 'weather=drizzle': 0, 'weather=fog': 0, 'weather=rain': 0, 'weather=snow': 0, 'weather=sun': 1 },
};

test('the commands of npm run service start it', async () => {
  const { preservice, service } = JSON.parse(readFileSync('package.json', 'utf8')).scripts;
  // The tests have built it.
  await shell(preservice.replace('node scripts/ensure-built.mjs && ', ''));
  url = await start(service.replace('tsx', 'node --import tsx'));
  assert.equal(await (await post(MEDIANS)).json(), SCALED);
});

test('so do those of the page, on loopback', async () => {
  await shell(profile);
  url = await start(serve);
});

test('a request is scaled by name, and a bad one gets a 400', async () => {
  for (const bad of ['{', '[]', 'null', '{"Wind":1}', '{"wind":"1"}', '{"wind":1e999}', '{"weather":["sun"]}']) {
    const response = await post(bad);
    assert.equal([response.status, Object.keys(await response.json())], [400, ['error']]);
  }
  assert.equal(await (await post(MEDIANS)).json(), SCALED);
  assert.equal(await (await post('{"weather":"hail"}')).json(), { ...SCALED, 'weather=sun': 0 });
});

test('a request that is sent in chunks is scaled, unless it is over 1 MiB', async () => {
  const inChunks = (...parts: string[]) =>
    fetch(`${url}/scale`, { method: 'POST', body: new Blob(parts).stream(), duplex: 'half' } as RequestInit);
  assert.equal(await (await inChunks(MEDIANS)).json(), SCALED);
  const refused = await inChunks(MEDIANS, ' '.repeat(1 << 20));
  assert.is(refused.status, 400);
  assert.match((await refused.json()).error, '1 MiB');
});

test('the rows as they are raise no alarm, and a shifted number and a new category each raise their own', async () => {
  const [plainLoad, quiet] = [`${load.replace(/ --mix.*/, '')} --url ${url}`, loadOutput.replace('} 1', '} 0')];
  assert.is(await shell(plainLoad), quiet);
  assert.is(await shell(`${plainLoad} --shift wind=1.5`), quiet.replace('"wind"} 0', '"wind"} 1'));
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
        ['weather'],
      );
      assert.ok(Number((await query('latency_seconds{quantile="0.99"}'))[0].value[1]) > 0);
    });
  });
}

test.run();

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { of, range, Subject, type Observable } from 'rxjs';
import { mountDashboard } from 'rxjs-metrics/dashboard';
import { serveDashboard } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Follower } from '../../src/dashboard/recording/follow.js';
import { fromWire } from '../../src/dashboard/recording/wire.js';
import { Recording } from '../../src/dashboard/recording/recording.js';
import { recordStreams } from '../../src/dashboard/recording/record-streams.js';
import type { Update } from '../../src/dashboard/recording/updates.js';
import { Model } from '../../src/dashboard/view/model.js';
import { isOwnHost } from '../../src/dashboard/server/access.js';
import { keptPoints } from '../../src/dashboard/series/index.js';
import { assertFails, assertThrows } from '../support/assertions.js';

async function ask(url: string, options: RequestOptions = {}): Promise<IncomingMessage> {
  return (await once(request(url, { agent: false, ...options }).end(), 'response'))[0];
}

/** The points of the first series, as a page that got these updates has them. */
function replay(updates: Update[]) {
  const model = new Model();
  for (const update of updates) model.apply(update);
  return keptPoints([...model.metrics.values()][0]?.[0].buckets ?? new Float64Array());
}

const wideRow = (value: number, width: number) =>
  Object.fromEntries(Array.from({ length: width }, (_, index) => [`m${index}`, value]));

test('it listens on loopback, and serves only its own assets, to its own host names', async () => {
  const { url, close } = await serveDashboard({}, { port: 0 });
  const status = async (options: RequestOptions) => (await ask(url, options)).resume().statusCode;
  try {
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    assert.match(
      String((await ask(url)).resume().headers['content-security-policy']),
      /^default-src 'none'(?!.*unsafe)/,
    );
    for (const path of ['/', '/?tab=1', '/page.js', '/page.css', '/icon.svg']) assert.is(await status({ path }), 200);
    for (const path of ['/package.json', '/../package.json', '/%', '/constructor'])
      assert.is(await status({ path }), 404);
    assert.is(await status({ method: 'POST' }), 405);
    assert.is(await status({ headers: { host: 'localhost:9000' } }), 200);
    for (const host of ['other.example', '127.0.0.1.other.example', 'localhost@other.example']) {
      for (const path of ['/', '/events']) assert.is(await status({ path, headers: { host } }), 403);
    }
    assert.match(await (await fetch(`${url}page.js`)).text(), /uPlot.*Leon Sorokin.*Permission.*preact.*Permission/s);
  } finally {
    await close();
  }
});

test('beyond loopback any address is its own, but no other name', () => {
  assert.equal(
    ['192.0.2.1:80', '[2001:db8::1]', 'other.example'].map((name) => isOwnHost(name, '0.0.0.0')),
    [true, true, false],
  );
  assert.equal([isOwnHost('192.0.2.1', '127.0.0.1'), isOwnHost('Box.example:1', 'box.example')], [false, true]);
});

test('beyond loopback every route needs the token, which is new for each server', async () => {
  const servers = await Promise.all([0, 1].map(() => serveDashboard({ loss: of(1) }, { port: 0, host: '0.0.0.0' })));
  try {
    assert.match(servers[0].url, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{48}$/);
    const [own, other] = servers.map(({ url }) => new URL(url).search);
    const routes = ['/', '/page.js', '/page.css', '/icon.svg', '/events', '/ask', '/absent'];
    const statuses = (query: string) =>
      Promise.all(
        routes.map(async (route) => (await ask(servers[0].url, { path: route + query })).resume().statusCode),
      );
    assert.equal(await statuses(own), [200, 200, 200, 200, 200, 409, 404]);
    for (const wrong of ['', '?token=', other, own.slice(0, -1), `${own}0`, `?token=${'%C3%A9'.repeat(48)}`]) {
      assert.equal(await statuses(wrong), Array(routes.length).fill(403), wrong);
    }
    assert.match(await (await fetch(new URL('/', servers[0].url))).text(), /needs its token/);
  } finally {
    await Promise.all(servers.map(({ close }) => close()));
  }
});

test('allowedHosts admits each named host on any port, and no other', async () => {
  const { url, close } = await serveDashboard({}, { port: 0, allowedHosts: ['Lab.example', 'box.example:8443'] });
  const hosts = ['lab.example', 'LAB.example:443', 'box.example', 'a.lab.example', 'lab.example.org', 'example'];
  const statuses = await Promise.all(
    hosts.map(async (host) => (await ask(url, { headers: { host } })).resume().statusCode),
  );
  await close();
  assert.equal(statuses, [200, 200, 200, 403, 403, 403]);
  for (const host of ['*', '*.example', '.example', 'https://lab.example', 'lab.example/path', '']) {
    await assertFails(serveDashboard({}, { allowedHosts: [host] }), 'RangeError', 'allowedHosts', 'no scheme');
  }
  await assertFails(serveDashboard({}, { allowedHosts: 'lab.example' as any }), 'TypeError', 'a list of host names');
});

test('parameters that are not flat, or not by stream, are refused with what to do', async () => {
  await assertFails(serveDashboard({}, { params: { lr: 0.1 } as any }), 'TypeError', '"lr"', 'name of a stream');
  await assertFails(serveDashboard({}, { params: { a: { net: {} } } as any }), 'TypeError', '"net" of "a"', 'flatten');
});

test('a question reaches only what is recorded, and its answer is bounded', async () => {
  const { url, close } = await serveDashboard({ loss: range(0, 100_000) }, { port: 0 });
  try {
    const events = await ask(`${url}events`);
    const [line] = await once(createInterface(events), 'line');
    events.destroy();
    const put = (question: unknown, recording = JSON.parse(line.slice('data: '.length)).recording) =>
      fetch(`${url}ask?${new URLSearchParams({ recording, question: JSON.stringify(question) })}`);
    const points = { type: 'points', id: 0, span: [0, 1e9], skip: 0 };
    const { x, total } = fromWire<any>(await (await put(points)).text());
    assert.equal([x.length, total], [65_536, 100_000]);
    const span = [0, [0, 1]];
    const refused = [
      null,
      { type: 'constructor' },
      { ...points, id: 99 },
      { ...points, id: '../package.json' },
      { ...points, path: 'package.json' },
      { ...points, span: [1, 0] },
      { type: 'ranges', spans: [span], most: 1e9 },
      { type: 'ranges', spans: [['length', [0, 1]]], most: 1 },
      { type: 'ranges', spans: new Array(65).fill(span), most: 1 },
      { type: 'picture', id: 0, choice: {} },
    ];
    for (const question of refused) assert.is((await put(question)).status, 400, JSON.stringify(question));
    assert.is((await put(points, 'earlier')).status, 409);
    assert.is((await ask(`${url}ask`, { headers: { host: 'other.example' } })).resume().statusCode, 403);
  } finally {
    await close();
  }
});

test('it subscribes at once, and a busy port gets a clear error and leaves the streams', async () => {
  const first = await serveDashboard({}, { port: 0 });
  const port = Number(new URL(first.url).port);
  const loss = new Subject<number>();
  const second = serveDashboard({ loss }, { port });
  assert.ok(loss.observed);
  await assertFails(second, 'Error', `port ${port} of 127.0.0.1 is in use`, 'choose another');
  assert.not(loss.observed);
  await Promise.all([first.close(), first.close()]);
  await (await serveDashboard({}, { port })).close();
});

test('two dashboards without a port each get one', async () => {
  const both = [await serveDashboard({}), await serveDashboard({})];
  await Promise.all(both.map(({ close }) => close()));
  assert.is.not(both[0].url, both[1].url);
});

test('bad arguments are refused, and mountDashboard without a page says what to use', async () => {
  await assertFails(serveDashboard({}, { port: 70_000 }), 'RangeError', 'serveDashboard', '70000');
  await assertFails(serveDashboard({}, { prot: 1 } as any), 'TypeError', '"prot"');
  await assertFails(serveDashboard({ loss: 1 } as any), 'TypeError', 'key "loss"');
  assertThrows(() => mountDashboard(undefined as any, {}), 'TypeError', 'serveDashboard');
});

test('a page that followed all along has the same points as a late one, through thinning and restarts', () => {
  const recording = new Recording();
  const run = new Subject<object>();
  recordStreams({ run }, recording);
  const follower = new Follower(recording);
  const changes = () => follower.changes();
  const updates: Update[] = [];
  for (let index = 0, step = 0; index < 20_000; index++, step += index % 7001 === 0 ? -1234 : 1) {
    run.next({ step, loss: Math.sin(index) });
    if (index % 37 === 0) updates.push(...changes());
  }
  assert.equal(replay([...updates, ...changes()]), replay([...new Follower(recording).changes()]));
  assert.equal([...changes()], []);
});

test('streams can be added later, and a name that comes again takes over', () => {
  const recording = new Recording();
  const added = new Subject<Record<string, Observable<object>>>();
  const first = new Subject<object>();
  recordStreams(added, recording);
  added.next({ run: first });
  [1, 2].forEach((step) => first.next({ step, loss: 9 }));
  added.next({ run: of({ step: 3, loss: 4 }) });
  added.error(new Error('no folder'));
  assert.not(first.observed);
  const { x, y } = replay([...new Follower(recording).changes()]);
  assert.equal({ x, y }, { x: [1, 2, 3], y: [9, 9, 4] });
  assert.equal(
    [...recording.streams.values()].map(({ update }) => update.state + update.message),
    ['finished', 'failedno folder'],
  );
});

test('series past the limit are left out with a message, while the others go on', () => {
  const recording = new Recording();
  recordStreams({ run: of(wideRow(1, 17_000), wideRow(2, 17_000)) }, recording);
  assert.match(recording.streams.get('run')!.update.message, /is full.*"m16384"/);
  assert.equal(replay([...new Follower(recording).changes()]).y, [1, 2]);
});

test('nothing is queued for a stalled page, which gets the present when it reads again', async () => {
  const run = new Subject<object>();
  const { url, close } = await serveDashboard({ run }, { port: 0 });
  const [stalled, reading] = [await ask(`${url}events`), await ask(`${url}events`)];
  let sent = 0;
  reading.on('data', (chunk) => (sent += chunk.length));
  let value = 0;
  // Each lap starts the run again, so all of it is sent again. The sockets' own buffers hold a few MB.
  while (sent < 60e6) {
    const row = wideRow(++value, 32);
    for (let step = 0; step < 2000; step++) run.next({ step, metrics: row });
    // A lap is about 9 MB.
    const goal = sent + 5e6;
    while (sent < goal) await once(reading, 'data');
  }
  let received = 0;
  stalled.on('data', (chunk) => (received += chunk.length));
  run.next({ step: 2000, metrics: { m0: -1 } });
  const updates: Update[] = [];
  for await (const line of createInterface(stalled)) {
    if (line) updates.push(fromWire(line.slice('data: '.length)));
    if (replay(updates).y.at(-1) === -1) break;
  }
  stalled.destroy();
  reading.destroy();
  await close();
  assert.ok(received < sent / 2, `${received} of ${sent} bytes`);
  assert.is(replay(updates).y[0], value);
});

test('after close the process ends by itself, though a stream is live and a page has stalled', async () => {
  const program = `
    const { interval, range, map } = require('rxjs');
    require('rxjs-metrics/dashboard');
    const big = range(0, 2000).pipe(map((step) => Object.fromEntries(Array.from({ length: 60 }, (_, index) => [index, step]))));
    require('rxjs-metrics/node').serveDashboard({ ticks: interval(1), big }, { port: 0 }).then(({ url, close }) => {
      require('node:http').get(url + 'events', (response) => {
        response.on('error', () => {}).socket.unref();
        close().then(() => console.log('closed'));
      });
    });`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=commonjs', '-e', program], {
    timeout: 60_000,
  });
  assert.is(stdout, 'closed\n');
});

test.run();

import { spawn, spawnSync } from 'node:child_process';
import { get } from 'node:http';
import { Kvm } from '@nats-io/kv';
import { test as plainTest } from 'uvu';
import * as assert from 'uvu/assert';
import { fromWire } from '../../src/dashboard/recording/wire.js';
import type { Update } from '../../src/dashboard/recording/updates.js';
import { bucket, publishValues } from '../transport/nats/job.js';
import { assertRefusal, commandPath, runCommand } from '../support/command.js';
import { until } from '../support/logs.js';
import { natsSuite } from '../support/nats.js';

const test = natsSuite('watch nats://');
const login = { user: 'trainer', pass: 'hunter/2@#x' };
const guarded = { config: `authorization { user: ${login.user}, password: "${login.pass}" }` };
const SECRETS = /trainer|hunter/;

/** The latest count of each stream in the events that a page gets. */
function countsIn(events: string) {
  const lines = events.split('\n').slice(0, -1);
  const updates = lines.filter((line) => line.startsWith('data: ')).map((line) => fromWire<Update>(line.slice(6)));
  return Object.fromEntries(updates.flatMap((one) => (one.type === 'snapshot' ? [[one.of.stream, one.count]] : [])));
}

test(
  'the page shows each worker and the total, and nothing shows the credentials',
  async ({ server, open }) => {
    const connection = await open(login);
    await publishValues(connection, 'rank-0', [1, 2, 3]);
    await (await new Kvm(connection).open(bucket)).put('note', 'hello');
    const address = `nats://${login.user}:${login.pass}@${server.address}/${bucket}`;
    const child = spawn(process.execPath, [commandPath, 'watch', address, '--port', '0']);
    let [url, stderr, events] = ['', '', ''];
    child.stdout.on('data', (text) => (url += text));
    child.stderr.on('data', (text) => (stderr += text));
    try {
      await until(() => url.endsWith('\n'));
      get(`${url.trim()}events`, (feed) => feed.on('data', (text) => (events += text)).on('error', () => {})).on(
        'error',
        () => {},
      );
      await until(
        () => countsIn(events)['(total)'] === 3,
        () => stderr,
      );
      await publishValues(connection, 'total', [4, 5]);
      await until(() => countsIn(events)['(total)'] === 5 && countsIn(events).total && stderr);
      assert.equal(countsIn(events), { '(total)': 5, 'rank-0': 3, total: 2 });
      assert.match(stderr, /^rxjs-metrics: warning: .*passed over key "note"/);
      assert.not.match(url + stderr + events + (await (await fetch(url)).text()), SECRETS);
    } finally {
      child.kill();
    }
  },
  guarded,
);

test(
  'a wrong password or a server that is down ends the command with one line',
  async ({ server }) => {
    for (const reason of [/authorization/i, /refused/i]) {
      const { status, stderr } = await runCommand([
        'watch',
        `nats://trainer:hunter@${server.address}/job`,
        '--port',
        '0',
      ]);
      assert.is(status, 1);
      assert.match(stderr, new RegExp(`^rxjs-metrics: cannot connect to nats://${server.address}: .+\n$`));
      assert.match(stderr, reason);
      assert.not.match(stderr, SECRETS);
      await server.kill();
    }
  },
  guarded,
);

for (const [config, credentials, env] of [
  [guarded.config, login, { NATS_USER: login.user, NATS_PASSWORD: login.pass }],
  ['authorization { token: "hunter2" }', { token: 'hunter2' }, { NATS_TOKEN: 'hunter2' }],
] as const) {
  test(
    `the login comes from ${Object.keys(env).join(' and ')}`,
    async ({ server, open }) => {
      await publishValues(await open(credentials), 'rank-0', [1, 2, 3]);
      const args = [commandPath, 'watch', `nats://${server.address}/${bucket}`, '--port', '0'];
      const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
      let [url, events] = ['', ''];
      child.stdout.on('data', (text) => (url += text));
      try {
        await until(() => url.endsWith('\n'));
        const request = get(`${url.trim()}events`, (feed) =>
          feed.on('data', (text) => (events += text)).on('error', () => {}),
        );
        request.on('error', () => {});
        await until(() => countsIn(events)['(total)'] === 3);
        assert.not.match(url + events, SECRETS);
      } finally {
        child.kill();
      }
    },
    { config },
  );
}

test('half a login in the environment is refused without its value', async ({ server }) => {
  const args = [commandPath, 'watch', `nats://${server.address}/job`, '--port', '0'];
  const env = { ...process.env, NATS_PASSWORD: 'hunter' };
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', timeout: 60_000 });
  assert.is(status, 1);
  assert.match(stderr, /^rxjs-metrics: expected NATS_USER with NATS_PASSWORD.* got NATS_PASSWORD\n$/);
});

test('without the clients the command says what to install', async ({ server }) => {
  const asModule = (code: string) => `data:text/javascript,${encodeURIComponent(code)}`;
  const hide = asModule(
    `export const resolve = (id, context, next) => next(id.replace('@nats-io/', '@absent/'), context)`,
  );
  const node = ['--import', asModule(`import { register } from 'node:module'; register(${JSON.stringify(hide)})`)];
  const { status, stderr } = await runCommand(['watch', `nats://${server.address}/job`, '--port', '0'], { node });
  assert.is(status, 1);
  assert.match(stderr, /^rxjs-metrics: .*npm install @nats-io\/transport-node @nats-io\/kv\n$/);
  assert.is((await runCommand(['--version'], { node })).status, 0);
});

test.run();

plainTest('an address that is malformed or misplaced is refused without its credentials', async () => {
  await Promise.all([
    assertRefusal(['watch', 'nats://trainer:hunter@127.0.0.1'], {}, 'nats://HOST[:PORT]/BUCKET'),
    ...[
      ['watch', 'nats://trainer:hunter/job'],
      ['summary', 'nats://trainer:hunter@127.0.0.1/job'],
    ].map(async (args) => {
      const { status, stderr } = await runCommand(args);
      assert.is(status, 1);
      assert.not.match(stderr, SECRETS);
    }),
  ]);
});

plainTest.run();

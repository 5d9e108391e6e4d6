// Tries both promises on a released commit: `npm run check-release -- <commit>`. It needs git's history and nats-server.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { connect } from '@nats-io/transport-node';
import { first, firstValueFrom, lastValueFrom, of, timeout, toArray } from 'rxjs';
import { NatsServer } from '../bench/nats-server.js';

const [commit] = process.argv.slice(2);
if (commit === undefined)
  throw new Error('expected a released commit, got none; run npm run check-release -- <commit>');

const folder = mkdtempSync(join(tmpdir(), 'rxjs-metrics-release-'));
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: 'inherit' });

async function load(root) {
  const urls = ['index', 'node', 'nats'].map((entry) => pathToFileURL(join(root, 'dist/esm', `${entry}.js`)));
  return Object.assign({}, ...(await Promise.all(urls.map((url) => import(url)))));
}

const rows = [
  [1, 10],
  [3, 30],
];

async function checkFiles(writer, reader, options) {
  const scans = [writer.scanMoments(options), writer.scanQuantiles(options), writer.scanCovariance(options)];
  for (const scan of [...scans, writer.scanHistogram({ edges: [0, 5, 50], ...options })]) {
    const stats = await lastValueFrom(of(rows).pipe(scan));
    for (const name of ['stats.json', 'stats.npz']) {
      await writer.saveStats(join(folder, name), stats);
      const fieldsOf = (text) => JSON.parse(text).snapshot.fields;
      const read = await reader.loadStats(join(folder, name));
      assert.deepEqual(fieldsOf(reader.serializeStats(read)), fieldsOf(writer.serializeStats(stats)));
    }
  }
  const log = join(mkdtempSync(join(folder, 'log-')), 'log.jsonl');
  await lastValueFrom(of({ loss: 2 }, { loss: NaN }).pipe(writer.writeLog(log)));
  const entries = await lastValueFrom(reader.readLog(log).pipe(toArray()));
  assert.deepEqual(
    entries.map(({ metrics }) => metrics.loss),
    [2, NaN],
  );
}

async function checkBucket(old, current, options) {
  const server = await new NatsServer().start();
  const connection = await connect({ servers: server.address });
  try {
    const publish = (release, key, scan) =>
      lastValueFrom(of(rows).pipe(scan, release.publishStats(connection, { bucket: 'shared', key })));
    await publish(old, 'old', old.scanMoments());
    await publish(current, 'new', current.scanMoments(options));
    for (const { watchStats, mergeStats } of [old, current]) {
      const whole = first(({ count }) => count === 4);
      const total = await firstValueFrom(
        watchStats(connection, { bucket: 'shared' }).pipe(mergeStats(), whole, timeout(10_000)),
      );
      assert.deepEqual([...total.mean.data, ...total.variance.data], [2, 20, 1, 100]);
    }
  } finally {
    await connection.close();
    await server.remove();
  }
}

try {
  execFileSync('git', ['archive', '--output', join(folder, 'release.tar'), commit]);
  run('tar', '-xf', 'release.tar');
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  run('npm', 'run', 'build');

  const [old, current] = [await load(folder), await load(resolve('.'))];
  const named = { featureNames: ['age', 'income'] };
  await checkFiles(old, current, {});
  await checkFiles(current, old, named);
  await checkBucket(old, current, named);
  console.log('Files open both ways, and an old and a new worker share a bucket.');

  // The release's own manual, examples and type tests, on this build.
  rmSync(join(folder, 'dist'), { recursive: true });
  cpSync('dist', join(folder, 'dist'), { recursive: true });
  run('node', 'scripts/test/run.mjs', 'test/docs', 'test/types.test.ts');
} finally {
  rmSync(folder, { recursive: true });
}

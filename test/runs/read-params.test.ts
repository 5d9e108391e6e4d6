import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readParams } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails } from '../support/assertions.js';
import { folderWith } from '../support/logs.js';

const LOG = { 'metrics.csv': 'step,loss\n1,2\n' };
const paramsBeside = (files: Record<string, string | Uint8Array>) =>
  readParams(join(folderWith({ ...LOG, ...files }), 'metrics.csv'));

test('each file of parameters gives a flat record, with lists as JSON and no nulls', async () => {
  const yaml = 'optimizer:\n  lr: 1e-3\nlayers: [8, 4]\nresume: null\namp: true\nname: café\n';
  const json = '{"optimizer": {"lr": 1e-3}, "layers": [8, 4], "resume": null, "amp": true, "name": "café"}';
  const expected = { 'optimizer/lr': 0.001, layers: '[8,4]', amp: true, name: 'café' };
  for (const name of ['hparams.yaml', 'args.yaml', '.hydra/config.yaml', 'config.yaml', 'params.json', 'config.json']) {
    const text = name.endsWith('.json') ? json : yaml;
    for (const content of [text, Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')]) {
      assert.equal(await paramsBeside({ [name]: content }), expected, name);
    }
    assert.equal(await paramsBeside({ [name]: text.replaceAll('\n', '\r') }), expected, name);
  }
});

test('a run with no parameters has an empty record, and a missing one is an error', async () => {
  for (const files of [{}, { 'hparams.yaml': '{}\n' }, { 'config.json': '' }] as Record<string, string>[]) {
    assert.equal(await paramsBeside(files), {});
  }
  await assertFails(readParams(join(folderWith(), 'absent')), 'Error', 'absent', 'ENOENT');
  await assertFails(readParams(7 as any), 'TypeError', 'readParams');
});

test("the trainer's own file wins over a plain one, and Hydra's may be in the folder of the job", async () => {
  const job = folderWith({
    '.hydra/config.yaml': 'a: 1\nb: 1\nc: 1\n',
    'csv/version_0/config.json': '{"b": 2, "c": 2}',
    'csv/version_0/hparams.yaml': 'c: 3\n',
  });
  assert.equal(await readParams(join(job, 'csv/version_0')), { a: 1, b: 2, c: 3 });
});

test("Python's tags are passed over and never run, but for tuples and namespaces", async () => {
  const marker = join(folderWith(), 'ran');
  const yaml = [
    `run: !!python/object/apply:os.mkdir [${JSON.stringify(marker)}]`,
    "activation: !!python/name:torch.nn.ReLU ''",
    'data: !!binary aGk=',
    'betas: !!python/tuple [0.5, 0.75]',
    'args: !!python/object:argparse.Namespace {lr: 2}',
  ];
  assert.equal(await paramsBeside({ 'hparams.yaml': yaml.join('\n') }), { betas: '[0.5,0.75]', 'args/lr': 2 });
  assert.not.ok(existsSync(marker));
});

test('aliases and merges are followed, and __proto__ is a name like any other', async () => {
  const params = await paramsBeside({
    'config.yaml': 'a: &x {p: 1, q: 1}\nb: {q: 2, <<: *x}\nc: &y [*y]\n__proto__: 3\n',
  });
  assert.equal(Object.entries(params).join(' '), 'a/p,1 a/q,1 b/q,2 b/p,1 c,[null] __proto__,3');
});

test('a file that is too large, too deep, malformed or expands through aliases is refused by name', async () => {
  const levels = Array.from({ length: 12 }, (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`);
  const manyKeys = Array.from({ length: 1000 }, (_, key) => `"${key}":1`).join();
  const faults = [
    ['config.yaml', `a: ${'x'.repeat(2 ** 20)}`, '1 MiB'],
    ['config.yaml', `l0: &l0 x\n${levels.join('\n')}`, 'aliases'],
    ['config.yaml', '['.repeat(500_000), '32 deep'],
    ['config.yaml', `${'- '.repeat(100_000)}x`, '32 deep'],
    ['config.yaml', 'a: 1\nb: c: d\n', 'line 2'],
    ['config.json', `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`, '32 deep'],
    ['config.json', `{"${'k'.repeat(100_000)}":{${manyKeys}}}`, '8 MiB'],
    ['config.json', '{"a": ', 'JSON'],
  ];
  for (const [name, content, fact] of faults)
    await assertFails(paramsBeside({ [name]: content }), 'FormatError', name, fact);
});

test.run();

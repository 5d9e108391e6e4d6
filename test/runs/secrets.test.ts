import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readParams } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { maskParams, maskText } from '../../src/core/checks/index.js';
import { Recording } from '../../src/dashboard/recording/recording.js';
import { runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

test('text under a name whose last word is key, token, secret or password is masked, however it is spelled', () => {
  const names = 'hub_token HF_TOKEN wandb/api-key apiKey apikey api_keys client.secret db_password key openai_key_2';
  const joined = 'HFToken hubtoken dbpassword OPENAIAPIKEY headers/Authorization secrets/openai';
  for (const name of `${names} ${joined}`.split(' ')) assert.equal(maskParams({ [name]: 'abc' }), { [name]: '***' });
  assert.equal(maskParams({ password: 1234, api_key: 5678 }), { password: '***', api_key: '***' });
  const plain = { max_tokens: 512, use_token: true, tokenizer: 'bert', monkey: 'a', key_size: 'big', hub_token: '' };
  assert.equal(maskParams(plain), plain);
});

test('secrets are masked within addresses, command lines and lists, and other text is left alone', () => {
  const masked = {
    'postgres://u:p@ss/w@h/db': 'postgres://***@h/db',
    'postgresql+psycopg2://u:pw@h/db': 'postgresql+psycopg2://***@h/db',
    'https://h/data?v=2&access_token=abc&n=1': 'https://h/data?v=2&access_token=***&n=1',
    'train.py --hub-token abc --lr 0.1 --api_key=def': 'train.py --hub-token *** --lr 0.1 --api_key=***',
    '[{"name":"a","apiKey":"a b"}]': '[{"name":"a","apiKey":***}]',
    '["--token","abc","--lr","1"]': '["--token",***,"--lr","1"]',
    "{'password': 'abc', 'n': 1}": "{'password': ***, 'n': 1}",
    'hub_token: abc\nlr: 1': 'hub_token: ***\nlr: 1',
    'Invalid api_key: abc': 'Invalid api_key: ***',
    'curl -H "Authorization: Bearer abc" h': 'curl -H "Authorization: Bearer ***" h',
    'https://h/a?sig=a%2B&X-Amz-Signature=b&v=1': 'https://h/a?sig=***&X-Amz-Signature=***&v=1',
    'Server=h;Password=abc;User=u': 'Server=h;Password=***;User=u',
  };
  for (const [text, expected] of Object.entries(masked)) assert.is(maskText(text), expected);
  for (const text of [
    's3://bucket/a',
    'https://h:80/model@main',
    'me@example.com',
    'lr=0.1',
    '--key: expected a name',
    'data/tokens: no such file',
    'for --key, got "x"',
    'name one with --key',
  ]) {
    assert.is(maskText(text), text);
  }
});

test('no command prints or writes a secret, and readParams gives it as it is', async () => {
  const paramsOf = (run: string) =>
    `hub_token: hidden${run}\nwandb_api_key: hidden${run}\ndb_url: postgres://u:hidden${run}@h/${run}\n`;
  const log = 'step,loss\n1,1\n';
  const cwd = folderWith({
    'a/hparams.yaml': paramsOf('a'),
    'a/metrics.csv': log,
    'b/hparams.yaml': paramsOf('b'),
    'b/metrics.csv': log,
    'c/hparams.yaml': 'hub_token: "hiddenc\nlr: 1\n',
    'c/metrics.csv': log,
    'd/config.json': '{"hub_token": hiddend}',
    'd/metrics.csv': log,
  });
  for (const flags of [[], ['--json'], ['--csv'], ['--group-by', 'hub_token']]) {
    const { stdout, stderr } = await runCommand(['compare', '.', ...flags], { cwd });
    assert.match(stdout, '***');
    assert.not.match(stdout + stderr, 'hidden');
  }
  await runCommand(['report', '.', '-o', 'report.html'], { cwd });
  const page = readFileSync(join(cwd, 'report.html'), 'utf8');
  assert.match(page, 'postgres://***@h/a');
  assert.not.match(page, /hidden[a-d]\b/);
  assert.is((await readParams(join(cwd, 'a'))).hub_token, 'hiddena');
});

test("a dashboard masks the parameters that it is given, and a stream's error", () => {
  const stream = new Recording({ params: { run: { api_key: 'abc', lr: 1 } } }).stream('run');
  stream.setState('failed', 'cannot reach https://u:pw@h/');
  assert.equal(Object.fromEntries(stream.update.params), { api_key: '***', lr: 1 });
  assert.is(stream.update.message, 'cannot reach https://***@h/');
});

test('a syntax error quotes nothing of its file, as that may be part of a secret', async () => {
  const files = [
    ['config.json', '{"lr": 0.1, "api_key": zq7secret}'],
    ['config.json', '{"lr": 0.1, "api_key": "zq7", "a": x, "password": "zq7"}'],
    ['hparams.yaml', 'api_key: |zq7'],
    ['hparams.yaml', 'api_key: "\\xzq7"'],
    ['log.jsonl', '{"step": 1, "loss": 2}\n{"step": 2, "token": zq7secret}\n{"step": 3, "loss": 1}\n'],
  ];
  const results = files.map(([name, text]) =>
    runCommand(['compare', folderWith({ 'a/metrics.csv': 'step,loss\n1,2\n', [`a/${name}`]: text })]),
  );
  for (const { stdout, stderr } of await Promise.all(results)) {
    assert.match(stderr, /expected (JSON|YAML)/);
    assert.not.match(stdout + stderr, 'zq');
  }
});

test.run();

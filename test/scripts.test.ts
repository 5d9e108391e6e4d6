import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

function runTestCommand(body: string | undefined, CI = '') {
  mkdirSync('build', { recursive: true });
  const folder = mkdtempSync('build/runner-');
  try {
    if (body !== undefined) writeFileSync(join(folder, 'a.test.ts'), `import { suite, test } from 'uvu';\n${body}`);
    const options = { encoding: 'utf8', env: { ...process.env, CI } } as const;
    const { status, stdout } = spawnSync(process.execPath, ['scripts/test/run.mjs', folder], options);
    return { status, stdout, lastLine: stdout.trim().split('\n').at(-1)! };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const passing = `test('fine', () => {});`;

test('the test command passes a sound file and ends with the counts', () => {
  const { status, lastLine } = runTestCommand(`${passing} test.run();`);
  assert.equal([status, lastLine], [0, '1 passed, 0 failed']);
});

const faults = {
  'a hook throws': `test.after(() => { throw new Error('late'); }); ${passing} test.run();`,
  'a suite lacks run()': `suite('idle')('never', () => {}); ${passing} test.run();`,
  'an only is left in': `test.only('alone', () => {}); test.run();`,
  'a file holds no test': '',
  'a file does not compile': 'test(',
  'no test file is found': undefined,
  'a test rejects with a non-Error': `test('odd', () => Promise.reject('text')); test.run();`,
  'a test never settles': `test('stuck', () => new Promise(() => {})); test.run();`,
};
for (const [fault, body] of Object.entries(faults)) {
  test(`the test command fails when ${fault}`, () => {
    const { status, lastLine } = runTestCommand(body);
    assert.is(status, 1);
    assert.match(lastLine, /^\d+ passed, [1-9]\d* failed$/);
  });
}

test('a skip is reported, and fails in CI', () => {
  const body = `test.skip('needs a browser'); test.run();`;
  const { status, stdout } = runTestCommand(body);
  assert.is(status, 0);
  assert.match(stdout, 'skipped: needs a browser');
  assert.is(runTestCommand(body, 'true').status, 1);
});

test('a failure names its line in the test file', () => {
  const { stdout } = runTestCommand(`\ntest('broken', () => { throw new Error('here'); }); test.run();`);
  assert.match(stdout, /a\.test\.ts:3:\d+/);
});

const linter = new ESLint();

/** The rules that would refuse an import in place of the text of one of the engine's files. */
async function rulesAgainst(specifier: string) {
  const text = `import type { Thing } from '${specifier}';\nexport type Things = Thing[];\n`;
  const [{ messages }] = await linter.lintText(text, { filePath: 'src/core/engine/snapshot.ts' });
  return messages.map(({ ruleId }) => ruleId);
}

test('the linter lets the core import a lower layer', async () => {
  assert.equal(await rulesAgainst('../checks/index.js'), []);
});

test('the linter refuses a cycle of type imports', async () => {
  assert.equal(await rulesAgainst('./retention.js'), ['imports/no-cycle']);
});

test('the linter refuses an import from a higher layer', async () => {
  assert.equal(await rulesAgainst('../../statistics/random.js'), ['imports/layers']);
});

test('the linter refuses a module of Node in the core', async () => {
  assert.equal(await rulesAgainst('node:fs'), ['no-restricted-imports']);
});

test.run();

// Each examples/*.ts and examples/*/main.ts is a program that checks its own result and ends by itself.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runPrograms } from '../support/programs.js';
import { filesIn } from '../support/snippets.js';

const files = filesIn('examples', '.ts');
const singles = files
  .filter((file) => /^examples\/[^/]+$/.test(file))
  .map((file) => ({ fileName: basename(file, '.ts'), code: readFileSync(file, 'utf8') }));
const outputOf = runPrograms('build/examples', singles);
const [, reportInManual] = /`{3}text\n(.*?)`{3}/s.exec(readFileSync('docs/evaluation.md', 'utf8'))!;

for (const single of singles) {
  test(`examples/${single.fileName}.ts runs on the built package`, () => assert.match(outputOf(single), /\d/));
}

for (const program of files.filter((file) => file.endsWith('/main.ts'))) {
  test(`${program} runs on the built package`, async () => {
    const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', program], { timeout: 60_000 });
    assert.match(stdout, /\d/);
    if (!program.includes('penguins')) return;
    assert.match(stdout, reportInManual);
    assert.match(stdout, /Sex +10 missing.*features: Island=Biscoe, .*Sex=MALE/s);
    assert.match(stdout, /Diagnosis of raw: .*Body Mass.*Standardize them.*Diagnosis of preprocessed: nothing/s);
  });
}

test.run();

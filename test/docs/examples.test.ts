// Each examples/*.ts and examples/*/main.ts is a program that checks its own result and ends by itself.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesIn } from '../support/snippets.js';

const programs = filesIn('examples', '.ts').filter((file) => /^examples\/([^/]+|[^/]+\/main)\.ts$/.test(file));

for (const program of programs) {
  test(`${program} runs on the built package`, async () => {
    const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', program], { timeout: 60_000 });
    assert.match(stdout, /\d/);
  });
}

test.run();

// Each `ts` block of the docs is a whole program. It must compile against the built package, and run in an empty
// folder. Its `// →` comments, taken together, are what it prints. A block whose first line starts with `// Needs`
// (a page, a server, a file of the reader's) is only compiled.
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { allSnippets } from '../support/snippets.js';
import { typeErrorsOf } from '../support/type-errors.js';

const root = resolve('build/snippets');
const snippets = allSnippets().map((snippet) => ({
  ...snippet,
  folder: join(root, snippet.place.replace(/\W/g, '-')),
}));
const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);

test.before(() => {
  rmSync(root, { recursive: true, force: true });
  for (const { folder, code } of snippets) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}.ts`, code);
    writeFileSync(`${folder}.js`, transformSync(code, { loader: 'ts' }).code);
  }
});

test('the code in the docs compiles in strict TypeScript', () => {
  assert.ok(snippets.length > 0);
  assert.equal(typeErrorsOf(snippets.map(({ folder }) => `${folder}.ts`)), []);
});

for (const { place, code, folder } of snippets.filter(({ code }) => !code.startsWith('// Needs'))) {
  test(`${place} runs and prints what it says`, async () => {
    const { stdout } = await promisify(execFile)(process.execPath, [`${folder}.js`], { cwd: folder, timeout: 60_000 });
    const promised = [...code.matchAll(/\/\/ → (.*)/g)].map((match) => match[1]).join(' ');
    if (promised) assert.equal(words(stdout), words(promised));
  });
}

test.run();

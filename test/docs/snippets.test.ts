// Each `ts` block of the docs is a whole program. It must run in an empty folder, and end by itself. Its `// →`
// comments, taken together, are what it prints. A block whose first line starts with `// Needs` (a page, a server, a
// file of the reader's) is only compiled, as all of them are in ../types.test.ts.
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { transformSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { allSnippets } from '../support/snippets.js';

const root = resolve('build/snippets');
const snippets = allSnippets()
  .filter(({ code }) => !code.startsWith('// Needs'))
  .map((snippet) => ({ ...snippet, folder: join(root, snippet.fileName) }));
const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);
let results: { folder: string; stdout: string; errors: string[] }[];

function runInOneProcess(programs: { folder: string }[]) {
  const args = ['test/support/run-programs.mjs', ...programs.map(({ folder }) => folder)];
  const { output } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
    timeout: 120_000,
  });
  const lines = String(output[3]).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

test.before(() => {
  rmSync(root, { recursive: true, force: true });
  for (const { folder, code } of snippets) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}.js`, transformSync(code, { loader: 'ts' }).code);
  }
  // A block that counts TF.js's tensors would count those of the others too.
  const apart = snippets.filter(({ code }) => code.includes('tf.memory()'));
  const together = snippets.filter((snippet) => !apart.includes(snippet));
  results = [together, ...apart.map((snippet) => [snippet])].flatMap(runInOneProcess);
});

for (const { place, code, folder } of snippets) {
  test(`${place} runs and prints what it says`, () => {
    const result = results.find((found) => found.folder === folder);
    assert.ok(result, 'it, or a block before it, never ended or ended the process');
    assert.equal(result.errors, []);
    const promised = [...code.matchAll(/\/\/ → (.*)/g)].map((match) => match[1]).join(' ');
    if (promised) assert.equal(words(result.stdout), words(promised));
  });
}

test.run();

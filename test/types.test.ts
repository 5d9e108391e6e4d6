import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { allSnippets, filesIn } from './support/snippets.js';
import { typeErrorsOf } from './support/type-errors.js';

function writeSnippets(folder: string) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { fileName, code } of allSnippets()) writeFileSync(`${folder}/${fileName}.ts`, code);
  return filesIn(folder, '.ts');
}

// One program for all of them, as most of the compiler's time goes on the libraries' types.
test('types infer as test/types says, and the examples and the code in the docs compile in strict TypeScript', () => {
  const snippets = writeSnippets('build/snippet-types');
  assert.ok(snippets.length > 0);
  assert.equal(typeErrorsOf([...filesIn('test/types', '.ts'), ...filesIn('examples', '.ts'), ...snippets]), []);
});

test.run();

// Each `ts` block of the docs is a whole program. It must run in an empty folder, and end by itself. Its `// →`
// comments, taken together, are what it prints. A block whose first line starts with `// Needs` (a page, a server, a
// file of the reader's) is only compiled, as all of them are in ../types.test.ts.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runPrograms } from '../support/programs.js';
import { allSnippets } from '../support/snippets.js';

const snippets = allSnippets().filter(({ code }) => !code.startsWith('// Needs'));
const outputOf = runPrograms('build/snippets', snippets);
const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);

for (const snippet of snippets) {
  test(`${snippet.place} runs and prints what it says`, () => {
    const printed = outputOf(snippet);
    const promised = [...snippet.code.matchAll(/\/\/ → (.*)/g)].map((match) => match[1]).join(' ');
    if (promised) assert.equal(words(printed), words(promised));
  });
}

test.run();

// Programs written against a release must keep working, so a public name comes or goes only on purpose.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import ts from 'typescript';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

/** `ENTRY NAME` for each value and type. An entry point that passes on all of another has `ENTRY *`. */
function exportsOf(file: string): string[] {
  const source = ts.createSourceFile(file, readFileSync(`src/entries/${file}`, 'utf8'), ts.ScriptTarget.Latest);
  return source.statements
    .flatMap(({ exportClause }: any) => exportClause?.elements.map(({ name }) => name.text) ?? '*')
    .map((name) => `${basename(file, '.ts')} ${name}`);
}

test('the entry points export the names in test/exports.txt, and no others', () => {
  const pinned = readFileSync('test/exports.txt', 'utf8').trim().split('\n');
  const exported = readdirSync('src/entries').flatMap(exportsOf);
  const gone = pinned.filter((line) => !exported.includes(line));
  const unlisted = exported.filter((line) => !pinned.includes(line));
  assert.equal({ gone, unlisted }, { gone: [], unlisted: [] });
});

test.run();

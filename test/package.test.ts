// The built package: its size in an app, what it loads, and its public types.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const entries = readdirSync('src/entries').map((file) => file.replace('.ts', ''));

function bundle(contents: string) {
  const options = {
    bundle: true,
    minify: true,
    format: 'esm',
    external: ['rxjs'],
    write: false,
    metafile: true,
  } as const;
  const { outputFiles, metafile, warnings } = buildSync({ ...options, stdin: { contents, resolveDir: '.' } });
  assert.equal(warnings, []);
  return { gzipped: gzipSync(outputFiles[0].contents).length, inputs: Object.keys(metafile.inputs) };
}

for (const [names, limit] of [
  ['windowedMean', 20_000],
  ['windowedMean, scanMoments, mergeStats, standardize', 40_000],
] as const) {
  test(`a bundle of ${names} takes at most ${limit} bytes, gzipped without RxJS`, () => {
    const { gzipped } = bundle(`export { ${names} } from 'rxjs-metrics';`);
    assert.ok(gzipped <= limit, `${gzipped} bytes`);
  });
}

test('the root entry point loads only RxJS and ndarray, and bundles for a browser', () => {
  const { inputs } = bundle(`export * from 'rxjs-metrics';`);
  const packages = new Set(inputs.flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []));
  assert.equal([...packages].sort(), ['iota-array', 'is-buffer', 'ndarray']);
});

test('snapshots of the CommonJS build are accepted by the ESM build', () => {
  const program = `
    const { moments } = require('rxjs-metrics');
    import('rxjs-metrics').then((esm) => console.log(esm.moments === moments, esm.combineStats(moments([[1]]), esm.moments([[3]])).mean.get(0)));
  `;
  assert.is(
    execFileSync(process.execPath, ['--input-type=commonjs', '-e', program], { encoding: 'utf8' }),
    'false 2\n',
  );
});

const parseTypes = (entry: string) =>
  ts.createSourceFile(entry, readFileSync(`dist/types/${entry}.d.ts`, 'utf8'), ts.ScriptTarget.Latest, true);

/** An entry point's declarations in a stable order, without comments or private members. */
function publicTypes(entry: string): string {
  const file = parseTypes(entry);
  const printer = ts.createPrinter({ removeComments: true });
  const nameOf = (statement: any) => statement.name?.text ?? '';
  const printed = [...file.statements]
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en'))
    .map((statement) => printer.printNode(ts.EmitHint.Unspecified, statement, file));
  const oneNameALine = (list: string) => list.replace(/([{,]) /g, '$1\n  ');
  return `${printed
    .join('\n')
    .replace(/^ *private .*\n/gm, '')
    .replace(/^export .*/gm, oneNameALine)}\n`;
}

for (const entry of entries) {
  // Programs written against a release must keep working. After a change that only adds, run `npm run update-api`.
  test(`the exports and types of ${entry} are those in test/api`, () => {
    const path = `test/api/${entry}.txt`;
    if (process.env.UPDATE_API) {
      mkdirSync('test/api', { recursive: true });
      writeFileSync(path, publicTypes(entry));
    }
    assert.fixture(publicTypes(entry), existsSync(path) ? readFileSync(path, 'utf8') : '');
  });

  test(`every export of ${entry} has a doc comment and a place in the reference, and no type is any`, () => {
    const { statements } = parseTypes(entry);
    const reference = readFileSync('docs/reference.md', 'utf8');
    const exported = statements
      .filter(ts.isExportDeclaration)
      .flatMap(({ exportClause }: any) => exportClause?.elements ?? []);
    assert.ok(exported.length > 0);
    const isDocumented = ({ name, propertyName = name }) =>
      statements.some(
        (statement: any) =>
          statement.name?.text === propertyName.text && ts.getJSDocCommentsAndTags(statement).length > 0,
      );
    assert.equal(
      exported.filter((item) => !isDocumented(item)).map(({ name }) => name.text),
      [],
    );
    assert.equal(
      exported.map(({ name }) => name.text).filter((name) => !new RegExp(`\`(new )?${name}\\b`).test(reference)),
      [],
    );
    assert.not.match(publicTypes(entry), /\bany\b/);
  });
}

test.run();

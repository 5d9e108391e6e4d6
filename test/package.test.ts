// The built package: what it brings into an app, and its declarations.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const entries = readdirSync('src/entries').map((file) => file.replace('.ts', ''));

function bundle(contents: string) {
  const options = { bundle: true, format: 'esm', write: false, metafile: true } as const;
  const stdin = { contents, resolveDir: '.' };
  const { outputFiles, metafile, warnings } = buildSync({ ...options, external: ['rxjs'], stdin });
  assert.equal(warnings, []);
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** The kinds of statistic that come into an app with an import. Each writes its name into its snapshots. */
function kindsBundledWith(name: string): string[] {
  const { code } = bundle(`export { ${name} } from 'rxjs-metrics';`);
  return [...new Set(Array.from(code.matchAll(/\bkind(?::| =) "(\w+)"/g), ([, kind]) => kind))];
}

test('a mean brings no other kind of statistic into an app', () => {
  assert.equal(kindsBundledWith('windowedMean'), []);
  assert.equal(kindsBundledWith('scanHistogram'), ['histogram']);
});

test('only an app that asks for an interval gets the special functions', () => {
  const hasThem = (names: string) =>
    bundle(`export { ${names} } from 'rxjs-metrics';`).code.includes('special-functions');
  assert.not(hasThem('windowedMean, scanMoments, mergeStats, standardize, parseStats, rankingMetrics'));
  assert.ok(hasThem('confidenceInterval'));
});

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

test('earlyStopping of the ESM build stops a run of the CommonJS build', () => {
  const program = `
    import('rxjs-metrics').then(({ earlyStopping }) => {
      const run$ = require('rxjs-metrics').fromLoop([2, 3, 4], (loss) => loss);
      run$.subscribe(console.log);
      run$.pipe(earlyStopping({ patience: 1 })).subscribe();
    });
  `;
  assert.is(execFileSync(process.execPath, ['--input-type=commonjs', '-e', program], { encoding: 'utf8' }), '2\n3\n');
});

const parseTypes = (entry: string) =>
  ts.createSourceFile(entry, readFileSync(`dist/types/${entry}.d.ts`, 'utf8'), ts.ScriptTarget.Latest, true);

const withoutComments = (entry: string) => ts.createPrinter({ removeComments: true }).printFile(parseTypes(entry));

for (const entry of entries) {
  test(`every export of ${entry} has a doc comment and a place in the reference, and no type is any`, () => {
    const { statements } = parseTypes(entry);
    const reference = readFileSync('docs/reference.md', 'utf8');
    const exported = statements
      .filter(ts.isExportDeclaration)
      .flatMap(({ exportClause }: any) => exportClause?.elements ?? []);
    assert.ok(exported.length > 0);
    const isDocumented = ({ name, propertyName = name }) =>
      statements
        .flatMap((statement: any) => statement.declarationList?.declarations ?? statement)
        .some(
          (declared) => declared.name?.text === propertyName.text && ts.getJSDocCommentsAndTags(declared).length > 0,
        );
    assert.equal(
      exported.filter((item) => !isDocumented(item)).map(({ name }) => name.text),
      [],
    );
    assert.equal(
      exported.map(({ name }) => name.text).filter((name) => !new RegExp(`\`(new )?${name}\\b`).test(reference)),
      [],
    );
    assert.not.match(withoutComments(entry), /\bany\b/);
  });
}

test.run();

// The recipes for user interfaces, as the page has them, in the real frameworks.
import { Injector, runInInjectionContext } from '@angular/core';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { createElement } from 'react';
import { Subject } from 'rxjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { effectScope } from 'vue';

const { act, create } = createRequire(import.meta.url)('react-test-renderer');

async function recipeFor(framework: string) {
  const [, code] = readFileSync('docs/recipes.md', 'utf8').match(
    new RegExp(`### ${framework}.*?\`{3}ts\n(.*?)\`{3}`, 's'),
  )!;
  const file = resolve(`build/recipes/${framework}.js`);
  mkdirSync('build/recipes', { recursive: true });
  writeFileSync(file, transformSync(code, { loader: 'ts' }).code);
  return import(pathToFileURL(file).href);
}

test('the React hook renders the stream, and leaves it on unmount', async () => {
  const { useLatest } = await recipeFor('React');
  const loss$ = new Subject<number>();
  let root: any;
  act(() => void (root = create(createElement(() => `loss ${useLatest(loss$)}`))));
  act(() => loss$.next(3));
  assert.is(root.toJSON(), 'loss 3');
  act(() => root.unmount());
  assert.not.ok(loss$.observed);
});

test('the Vue composable follows the stream, and leaves it with its scope', async () => {
  const { useLatest } = await recipeFor('Vue');
  const loss$ = new Subject<number>();
  const scope = effectScope();
  const latest = scope.run(() => useLatest(loss$));
  loss$.next(3);
  assert.is(latest.value, 3);
  scope.stop();
  assert.not.ok(loss$.observed);
});

test('the Angular signal follows the stream, and leaves it with its injector', async () => {
  const { latestSignal } = await recipeFor('Angular');
  const loss$ = new Subject<number>();
  const injector = Injector.create({ providers: [] });
  const latest = runInInjectionContext(injector, () => latestSignal(loss$));
  loss$.next(3);
  assert.is(latest(), 3);
  injector.destroy();
  assert.not.ok(loss$.observed);
});

test.run();

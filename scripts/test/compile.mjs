// Turns the test files into JavaScript all at once. A loader in each process would take longer than most of the tests.
import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const outcomesUrl = new URL('./outcomes.mjs', import.meta.url).href;

const recordOutcomes = {
  name: 'record-outcomes',
  setup: (bundler) => bundler.onResolve({ filter: /^uvu$/ }, () => ({ path: outcomesUrl, external: true })),
};

/** Writes a program for each test file to `folder`, and gives their paths. */
export async function compileTests(files, folder) {
  await build({
    entryPoints: files.map((file, index) => ({ in: file, out: String(index) })),
    outdir: folder,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    sourcemap: 'external',
    sourcesContent: false,
    plugins: [recordOutcomes],
  });
  return files.map((_, index) => join(folder, `${index}.js`));
}

/** Points the stack traces in a program's output at its sources. Node's own flag would read every library's maps. */
export function withSourcePlaces(output, program) {
  const map = new SourceMap(JSON.parse(readFileSync(`${program}.map`, 'utf8')));
  return output.replace(/(file:\S+):(\d+):(\d+)/g, (place, url, line, column) => {
    const { originalSource, originalLine, originalColumn } = map.findEntry(line - 1, column - 1);
    if (url !== pathToFileURL(program).href || originalSource === undefined) return place;
    return `${relative('.', resolve(dirname(program), originalSource))}:${originalLine + 1}:${originalColumn + 1}`;
  });
}

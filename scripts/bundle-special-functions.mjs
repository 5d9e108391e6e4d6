// @stdlib is hundreds of CommonJS files, mostly comment, which no bundler can drop. So the module that imports it is
// minified into a chunk of its own, and an app that uses none of it leaves the whole chunk out.
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const isSpecialFunctions = (id) => id.endsWith('special-functions.js');

/** Each licence is Apache's and then the notices of borrowed code. Equal parts are given once. */
function licencesOf(paths) {
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const texts = [...folders].flatMap((folder) =>
    ['NOTICE', 'LICENSE'].map((file) => readFileSync(`${folder}/${file}`, 'utf8')),
  );
  const parts = texts.flatMap((text) => text.split('DEPENDENCIES & ATTRIBUTION')).map((part) => part.trim());
  return `/*! stdlib\n\n${[...new Set(parts)].join('\n\n')}\n*/`;
}

export function bundleSpecialFunctions() {
  let licences;
  return {
    name: 'bundle-special-functions',
    load(id) {
      if (!isSpecialFunctions(id)) return null;
      const options = { bundle: true, minify: true, format: 'esm', target: 'es2022', legalComments: 'none' };
      const { outputFiles, metafile } = buildSync({ ...options, entryPoints: [id], metafile: true, write: false });
      licences = licencesOf(Object.keys(metafile.inputs));
      return outputFiles[0].text;
    },
    outputOptions: (output) => ({
      ...output,
      manualChunks: (id) => (isSpecialFunctions(id) ? 'special-functions' : undefined),
    }),
    banner: ({ moduleIds }) => (moduleIds.some(isSpecialFunctions) ? licences : ''),
  };
}

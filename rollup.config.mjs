import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { dts } from 'rollup-plugin-dts';

// The input is tsc's output: scripts/build.mjs compiles once, and both module formats come from that.
const compiled = 'build/tsc';
const { bin, dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const installedWithUs = Object.keys({ ...dependencies, ...peerDependencies });
const entryNames = readdirSync('entries').map((file) => basename(file, '.ts'));

// Any other package is bundled, which is how one that is ESM only reaches the CommonJS build.
const external = (id) =>
  id.startsWith('node:') || installedWithUs.some((name) => id === name || id.startsWith(`${name}/`));

function onwarn(warning) {
  if (warning.code !== 'EMPTY_BUNDLE') throw new Error(warning.message);
}

// A bundled package's licence must go wherever its code goes.
function licencesOf({ moduleIds }) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*node_modules[\\/][^\\/]+/.exec(id) ?? []));
  const noticeOf = (folder) => `/*! ${basename(folder)}\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}*/`;
  return [...folders].map(noticeOf).join('\n');
}

// A few shared chunks load far faster than a file for each module, and still tree-shake.
const modules = (format, extension) => ({
  format,
  dir: `dist/${format}`,
  generatedCode: 'es2015',
  banner: licencesOf,
  hoistTransitiveImports: false,
  entryFileNames: `[name].${extension}`,
  chunkFileNames: `chunks/[name]-[hash].${extension}`,
});

// Each entry point gets one declaration file that stands alone, so a user's inferred types never name a private file.
const types = (name) => ({
  input: `${compiled}/entries/${name}.d.ts`,
  output: [{ file: `dist/types/${name}.d.ts` }, { file: `dist/types/${name}.d.cts` }],
  plugins: [dts()],
  external,
  onwarn,
});

// Rollup keeps an import that binds nothing for the sake of its side effects. There are none, and bundlers warn of it.
const dropBareImports = {
  name: 'drop-bare-imports',
  renderChunk: (text) => text.replace(/^import '\.[^']*';\n/gm, ''),
};

const entries = Object.fromEntries(entryNames.map((name) => [name, `${compiled}/entries/${name}.js`]));
const code = (input, output, plugins = []) => ({
  input,
  output,
  plugins: [nodeResolve(), dropBareImports, ...plugins],
  treeshake: { moduleSideEffects: false },
  external,
  onwarn,
});

// npm does this when it installs the package, but `npm link` and a rebuilt checkout need it too.
const makeCommandExecutable = { name: 'executable', writeBundle: () => chmodSync(bin['rxjs-metrics'], 0o755) };

export default [
  // The command is run, never imported, so it needs only one format.
  code({ ...entries, cli: `${compiled}/integrations/cli/main.js` }, modules('esm', 'js'), [makeCommandExecutable]),
  code(entries, modules('cjs', 'cjs')),
  ...entryNames.map(types),
];

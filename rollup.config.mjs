import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { dts } from 'rollup-plugin-dts';
import { bundleSpecialFunctions } from './scripts/bundle-special-functions.mjs';

// The input is tsc's output: scripts/build.mjs compiles once, and both module formats come from that.
const compiled = 'build/tsc';
const { bin, dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const installedWithUs = Object.keys({ ...dependencies, ...peerDependencies });
const entryNames = readdirSync('src/entries').map((file) => basename(file, '.ts'));

// Any other package is bundled, which is how one that is ESM only reaches the CommonJS build.
const external = (id) =>
  id.startsWith('node:') || installedWithUs.some((name) => id === name || id.startsWith(`${name}/`));

function onwarn({ code, ids, message }) {
  const isOthersCycle = code === 'CIRCULAR_DEPENDENCY' && ids.every((id) => id.includes('node_modules'));
  if (code !== 'EMPTY_BUNDLE' && !isOthersCycle) throw new Error(message);
}

// A bundled package's licence must go wherever its code goes.
function licencesOf({ moduleIds }) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));
  const noticeOf = (folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `/*! ${basename(folder)}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}*/`;
  };
  return [...folders].map(noticeOf).join('\n');
}

// A few shared chunks load far faster than a file for each module, and still tree-shake.
const modules = (folder, format, extension) => ({
  format,
  dir: `dist/${folder}`,
  generatedCode: 'es2015',
  banner: licencesOf,
  hoistTransitiveImports: false,
  entryFileNames: `[name].${extension}`,
  chunkFileNames: `chunks/[name]-[hash].${extension}`,
});

// Rollup keeps an import that binds nothing for the sake of its side effects. There are none, and bundlers warn of it.
const dropBareImports = {
  name: 'drop-bare-imports',
  renderChunk: (text) => text.replace(/^import '\.[^']*';\n/gm, ''),
};

const library = {
  input: Object.fromEntries(entryNames.map((name) => [name, `${compiled}/src/entries/${name}.js`])),
  output: [modules('esm', 'es', 'js'), modules('cjs', 'cjs', 'cjs')],
  plugins: [nodeResolve(), bundleSpecialFunctions(), dropBareImports],
  treeshake: { moduleSideEffects: false },
  external,
  onwarn,
};

// npm does this when it installs the package, but `npm link` and a rebuilt checkout need it too.
const makeCommandExecutable = { name: 'executable', writeBundle: () => chmodSync(bin['rxjs-metrics'], 0o755) };

// The command shares no stream with a user's code, so it brings the little of RxJS that it uses. Loading all of RxJS
// would double its start-up, and the many files of yaml and the tables of fflate would add a sixth.
const command = {
  ...library,
  input: { main: `${compiled}/src/cli/main.js`, worker: `${compiled}/src/cli/threads/worker.js` },
  output: modules('cli', 'es', 'js'),
  plugins: [
    nodeResolve({ exportConditions: ['es2015'] }),
    bundleSpecialFunctions(),
    dropBareImports,
    makeCommandExecutable,
  ],
  external: (id) => !['rxjs', 'yaml', 'fflate'].includes(id) && external(id),
};

// Each entry point gets one declaration file that stands alone, so a user's inferred types never name a private file.
const types = (name) => ({
  input: `${compiled}/src/entries/${name}.d.ts`,
  output: [{ file: `dist/types/${name}.d.ts` }, { file: `dist/types/${name}.d.cts` }],
  plugins: [dts()],
  external,
  onwarn,
});

export default [...entryNames.map(types), library, command];

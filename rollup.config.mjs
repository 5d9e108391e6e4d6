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
function licenceOf({ facadeModuleId }) {
  const folder = /^.*node_modules[\\/][^\\/]+/.exec(facadeModuleId ?? '')?.[0];
  return folder ? `/*! ${basename(folder)}\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}*/` : '';
}

// One output file a source file lets any bundler drop what an app does not use.
const modules = (format, extension) => ({
  format,
  dir: `dist/${format}`,
  preserveModules: true,
  preserveModulesRoot: compiled,
  generatedCode: 'es2015',
  banner: licenceOf,
  // npm leaves folders named node_modules out of a package.
  entryFileNames: ({ name }) => `${name.replace(/^.*node_modules\//, 'vendor/')}.${extension}`,
});

// Each entry point gets one declaration file that stands alone, so a user's inferred types never name a private file.
const types = (name) => ({
  input: `${compiled}/entries/${name}.d.ts`,
  output: [{ file: `dist/types/${name}.d.ts` }, { file: `dist/types/${name}.d.cts` }],
  plugins: [dts()],
  external,
  onwarn,
});

const entries = entryNames.map((name) => `${compiled}/entries/${name}.js`);
const code = (input, output, plugins = []) => ({
  input,
  output,
  plugins: [nodeResolve(), ...plugins],
  external,
  onwarn,
});

// npm does this when it installs the package, but `npm link` and a rebuilt checkout need it too.
const makeCommandExecutable = { name: 'executable', writeBundle: () => chmodSync(bin['rxjs-metrics'], 0o755) };

export default [
  // The command is run, never imported, so it needs only one format.
  code([...entries, `${compiled}/integrations/cli/main.js`], modules('esm', 'js'), [makeCommandExecutable]),
  code(entries, modules('cjs', 'cjs')),
  ...entryNames.map(types),
];

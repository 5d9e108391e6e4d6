import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });
const restrict = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });
const onlyPackages = (names, message) => ban(`^(?!\\.|(${names.join('|')})($|/))`, message);
const notFolders = (names, message) => ban(`^(\\.\\./)+(${names.join('|')})/`, message);

const integrations = ['tfjs', 'dashboard', 'node', 'nats', 'cli'];
const mayUse = { tfjs: [], dashboard: [], node: ['dashboard'], nats: [], cli: ['node', 'nats'] };

function integrationRules(name) {
  const forbidden = integrations.filter((other) => other !== name && !mayUse[name].includes(other));
  const patterns = [
    notFolders(['entries', ...forbidden], 'Integrations import one way: cli → node, nats; node → dashboard.'),
    ban('^@tensorflow/', 'TF.js is recognised by its fields and never imported.'),
  ];
  for (const other of mayUse[name]) {
    patterns.push(ban(`^(\\.\\./)+${other}/(?!index\\.js$)`, 'Import another integration by its index file.'));
  }
  if (name !== 'node' && name !== 'cli') patterns.push(ban('^node:', 'This integration also runs outside Node.'));
  return restrict([`integrations/${name}/**`], patterns);
}

const codecs = ['fflate', 'pbf', 'crc-32', 'papaparse', 'yaml', 'hyparquet', 'hyparquet-compressors', '@exodus/bytes'];
const aboveSource = notFolders(['operators', 'integrations', 'entries'], 'src/ is the lowest layer.');

export default defineConfig(
  globalIgnores(['dist', 'build', '**/generated']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: 'error' } },
  {
    files: ['entries/**', 'src/**', 'operators/**', 'integrations/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['src/**', 'operators/**'],
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'window', 'document', 'navigator'] },
  },
  restrict(['src/**'], [aboveSource, onlyPackages(['ndarray'], 'src/ imports only ndarray.')]),
  restrict(
    ['src/formats/**', 'src/logs/**'],
    [aboveSource, onlyPackages(['ndarray', ...codecs], 'Formats and logs import only their codecs.')],
  ),
  restrict(
    ['operators/**'],
    [
      notFolders(
        ['integrations', 'entries', 'src/formats', 'src/logs'],
        'The root entry point loads no integration or codec.',
      ),
      onlyPackages(['rxjs'], 'operators/ imports only src/ and RxJS.'),
    ],
  ),
  integrations.map(integrationRules),
  restrict(
    ['examples/**', 'bench/**'],
    [notFolders(['src', 'operators', 'integrations', 'entries', 'dist'], 'Import the package by its public name.')],
  ),
);

import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import imports from './scripts/lint/imports.mjs';

/** Each may import only those before it. */
const LAYERS = [
  'src/core/checks',
  'src/core/tensor',
  'src/core/kernels',
  'src/core/engine',
  'src/statistics',
  'src/tensor-tools',
  'src/scaling',
  'src/drift',
  'src/training',
  'src/formats',
  'src/runs',
  'src/transport/wire',
  'src/transport/ports',
  'operators',
  'src/dashboard',
  'src/transport/nats',
  'src/node',
  'src/tfjs',
  'src/cli',
  'src/entries',
];

const under = (...folders) => folders.map((folder) => `${folder}/**`);
const SOURCE = under('src', 'operators');
const MAY_USE_NODE = under('src/formats/files', 'src/runs/disk', 'src/dashboard/server', 'src/node', 'src/cli');
const MAY_USE_DOM = [...under('src/dashboard/view', 'src/dashboard/page', 'src/tfjs'), 'src/dashboard/mount-*'];
const ARITHMETIC = under('src/core', 'src/statistics', 'src/tensor-tools', 'src/scaling', 'src/drift', 'src/training');

const NODE_GLOBALS = ['process', 'Buffer'];
const DOM_GLOBALS = ['window', 'document'];

const noTfjs = { regex: '^@tensorflow/', message: 'TF.js is recognised by its fields and never imported.' };
const noNode = { regex: '^node:|/(files|disk|server)/', message: 'This code also runs outside Node.' };
const noRxjs = { regex: '^rxjs', message: 'Subscriptions belong in operators/.' };
const noSource = { regex: '^(\\.\\./)+(src|operators|dist)/', message: 'Import the package by its public name.' };

const banImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const banGlobals = (...names) => ({ 'no-restricted-globals': ['error', ...names] });

export default defineConfig(
  globalIgnores(['dist', 'build', '**/generated']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: 'error' } },
  {
    files: SOURCE,
    plugins: { imports },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'imports/layers': ['error', LAYERS],
      'imports/no-cycle': 'error',
      ...banImports(noTfjs, noNode),
      ...banGlobals(...NODE_GLOBALS, ...DOM_GLOBALS),
    },
  },
  { files: ARITHMETIC, rules: banImports(noTfjs, noNode, noRxjs) },
  {
    files: [...MAY_USE_NODE, ...under('src/entries')],
    rules: { ...banImports(noTfjs), ...banGlobals(...DOM_GLOBALS) },
  },
  { files: MAY_USE_DOM, rules: banGlobals(...NODE_GLOBALS) },
  { files: under('test'), rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: under('examples', 'bench'), rules: banImports(noSource) },
);

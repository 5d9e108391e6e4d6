// Builds dist/: the generated sources, then tsc, then Rollup.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';

const run = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit'] });

try {
  run('scripts/generate/kernels.mjs');
  run('scripts/generate/page.mjs');
  run('scripts/compile.mjs');
  rmSync('dist', { recursive: true, force: true });
  run('node_modules/rollup/dist/bin/rollup', '--config', '--silent');
  writeFileSync('build/finished', '');
} catch (error) {
  // A step that ran has already said what is wrong.
  if (typeof error.status !== 'number') throw error;
  process.exitCode = error.status;
}

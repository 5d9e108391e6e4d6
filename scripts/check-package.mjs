// Checks the package as users get it: linted, and installed outside the checkout from a tarball and from git.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const { name, version, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), `${name}-`));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });

// `/nats` needs its optional peers, which a plain install leaves out.
const entryPoints = Object.keys(exports)
  .filter((path) => path !== './package.json' && path !== './nats')
  .map((path) => name + path.slice(1));

const program = (load) => `
  (async () => {
    const assert = ${load}('node:assert/strict');
    for (const entry of ${JSON.stringify(entryPoints)}) assert.ok(Object.keys(${load}(entry)).length > 0, entry);
    const { lastValueFrom, of } = ${load}('rxjs');
    const { mergeStats, scanMoments, standardize, windowedMean } = ${load}('${name}');
    const batch = { data: Float32Array.from({ length: 4096 }, (_, index) => (index < 2048 ? 1 : 5)), shape: [512, 8] };
    const scaled = await lastValueFrom(of(batch).pipe(standardize(of(batch).pipe(scanMoments(), mergeStats()))));
    assert.deepEqual([scaled.get(0, 0), scaled.get(511, 7)], [-1, 1]);
    assert.equal(await lastValueFrom(of(1, 2, 6).pipe(windowedMean(2))), 4);
  })();
`;

function checkInstall(source) {
  const app = mkdtempSync(join(scratch, 'app-'));
  writeFileSync(join(app, 'package.json'), '{ "private": true }');
  writeFileSync(join(app, 'main.mjs'), program('await import'));
  writeFileSync(join(app, 'main.cjs'), program('require'));
  writeFileSync(join(app, 'log.csv'), 'step,loss\n0,4\n1,2\n');
  run(app, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', 'rxjs@7', source);
  run(app, process.execPath, 'main.mjs');
  run(app, process.execPath, 'main.cjs');
  run(app, join(app, 'node_modules/.bin', name), 'summary', 'log.csv');
  console.log(`ok   installs and runs from ${source}`);
}

try {
  run('.', 'npm', 'pack', '--loglevel=error', '--pack-destination', scratch);
  const tarball = join(scratch, `${name}-${version}.tgz`);
  run('.', 'npx', 'publint', '--strict', tarball);
  run('.', 'npx', 'attw', tarball);
  checkInstall(tarball);
  // This installs the last commit, not the working tree.
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' }).trim();
  checkInstall(`git+${pathToFileURL('.').href}#${commit}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

// Lets `npm start` and `npm test` work alone in a fresh clone: installs and builds what is missing or stale.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const sourceFolders = ['src', 'operators', 'scripts'];
const settings = ['package.json', 'tsconfig.json', 'rollup.config.mjs'];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

if (!existsSync('node_modules/.package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
}

const sources = [...settings, ...sourceFolders.filter((folder) => existsSync(folder)).flatMap(filesIn)];
const builtAt = existsSync('dist') ? changedAt('build/finished') : 0;
if (sources.some((path) => changedAt(path) > builtAt)) {
  execSync('npm run build', { stdio: 'inherit' });
}

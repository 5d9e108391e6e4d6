// Runs each file of bench/sections, or those named, in a process of its own: `npm run bench -- moments`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';

const sections = readdirSync('bench/sections').map((file) => basename(file, '.ts'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : sections;
const unknown = chosen.filter((name) => !sections.includes(name));
if (unknown.length > 0) {
  console.error(`expected sections among ${sections.join(', ')}, got ${unknown.join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) {
  const args = ['--expose-gc', '--import', 'tsx', `bench/sections/${name}.ts`];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

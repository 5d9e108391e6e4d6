// Runs each file of bench/sections, or those named, in a process of its own: `npm run bench -- moments`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { HEADLINE, printTable, type Row } from './harness.js';

const sections = readdirSync('bench/sections').map((file) => basename(file, '.ts'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : sections;
const unknown = chosen.filter((name) => !sections.includes(name));
if (unknown.length > 0) {
  console.error(`expected sections among ${sections.join(', ')}, got ${unknown.join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
const headlines: Row[] = [];
for (const name of chosen) {
  const args = ['--expose-gc', '--import', 'tsx', `bench/sections/${name}.ts`];
  const section = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(section, 'close');
  for await (const line of createInterface({ input: section.stdout })) {
    if (line.startsWith(HEADLINE)) headlines.push(JSON.parse(line.slice(HEADLINE.length)));
    else console.log(line);
  }
  const [status] = await closed;
  if (status !== 0) process.exitCode = 1;
}
if (headlines.length > 0) printTable('Whole jobs', headlines);

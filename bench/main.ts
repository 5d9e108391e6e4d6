// Runs each file of bench/sections and bench/simulations in a process of its own. To choose, name files or a folder:
// `npm run bench -- moments drift`, or `npm run bench -- sections`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { HEADLINE, printTable, type Row } from './harness.js';

interface Part {
  folder: string;
  name: string;
}

const partsIn = (folder: string): Part[] =>
  readdirSync(`bench/${folder}`).map((file) => ({ folder, name: basename(file, '.ts') }));

const [sections, simulations] = [partsIn('sections'), partsIn('simulations')];
const names = ['sections', 'simulations', ...[...sections, ...simulations].map(({ name }) => name)];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = chosen.filter((name) => !names.includes(name));
if (unknown.length > 0) {
  console.error(`expected names among ${names.join(', ')}, got ${unknown.join(', ')}`);
  process.exit(2);
}
const isChosen = ({ folder, name }: Part): boolean => chosen.includes(folder) || chosen.includes(name);

const headlines: Row[] = [];

async function run({ folder, name }: Part, print: (line: string) => void): Promise<void> {
  const started = performance.now();
  const args = ['--expose-gc', '--import', 'tsx', `bench/${folder}/${name}.ts`];
  const part = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(part, 'close');
  for await (const line of createInterface({ input: part.stdout })) {
    if (line.startsWith(HEADLINE)) headlines.push(JSON.parse(line.slice(HEADLINE.length)));
    else print(line);
  }
  const [status] = await closed;
  if (status !== 0) process.exitCode = 1;
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  print(`\n${name} ${status === 0 ? 'took' : 'FAILED after'} ${seconds} s.`);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const section of sections.filter(isChosen)) await run(section, console.log);

// Simulations time nothing, so they share the machine.
const waiting = simulations.filter(isChosen);
async function simulate(): Promise<void> {
  for (let simulation = waiting.shift(); simulation; simulation = waiting.shift()) {
    const lines: string[] = [];
    await run(simulation, (line) => lines.push(line));
    console.log(lines.join('\n'));
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, simulate));
if (headlines.length > 0) printTable('Whole jobs', headlines);

// `rxjs-metrics watch` on a folder of finished runs and one that goes on, with a page that listens.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { debounceTime, firstValueFrom, fromEvent } from 'rxjs';
import { headline, printTable } from '../harness.js';
import { command, withScratchFolder } from '../processes.js';

const RUNS = 1000;
const ROWS = 100;
const IDLE_MS = 10_000;
const NEW_ROWS = 15;

/** With `--import`, makes Node answer each message with its CPU time in ms and its number of open files. */
const REPORT_USE = `data:text/javascript,import { readdirSync } from "node:fs";
  process.on("message", () => {
    const { user, system } = process.cpuUsage();
    process.send({ cpu: (user + system) / 1000, files: readdirSync("/dev/fd").length });
  });`;

function writeRuns(folder: string): void {
  const rows = Array.from({ length: ROWS }, (_, step) => `${step},${Math.random()}\n`);
  for (let run = 0; run <= RUNS; run++) {
    mkdirSync(join(folder, `run-${run}`));
    writeFileSync(join(folder, `run-${run}`, 'metrics.csv'), `step,loss\n${rows.join('')}`);
    writeFileSync(join(folder, `run-${run}`, 'hparams.yaml'), `seed: ${run}\n`);
  }
}

/** The time in ms from each new row to the page's next message. */
async function delaysOfRows(log: string, events: IncomingMessage): Promise<number[]> {
  const delays: number[] = [];
  for (let step = ROWS; step < ROWS + NEW_ROWS; step++) {
    const start = performance.now();
    appendFileSync(log, `${step},0.5\n`);
    await once(events, 'data');
    delays.push(performance.now() - start);
    await sleep(500 + 100 * Math.random());
  }
  return delays;
}

await withScratchFolder(async (folder) => {
  writeRuns(folder);
  const watch = spawn(process.execPath, ['--import', REPORT_USE, command, 'watch', folder, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  async function use(): Promise<{ cpu: number; files: number }> {
    watch.send('use');
    return (await once(watch, 'message'))[0];
  }

  try {
    const [url] = await once(watch.stdout!, 'data');
    const events: IncomingMessage = (await once(get(new URL('events', String(url).trim())), 'response'))[0];
    await firstValueFrom(fromEvent(events, 'data').pipe(debounceTime(3000)));
    const before = await use();
    await sleep(IDLE_MS);
    const { cpu, files } = await use();
    const share = ((100 * (cpu - before.cpu)) / IDLE_MS).toFixed(1);
    const delay = Math.max(...(await delaysOfRows(join(folder, `run-${RUNS}`, 'metrics.csv'), events))).toFixed(0);
    events.destroy();
    headline(`\`watch\` of ${RUNS} finished runs`, `${share} % of a core; a new row within ${delay} ms`, '');
    printTable(`watch of ${RUNS} finished runs`, [
      { 'Share of a core, %': share, 'Open files': files, 'Longest delay of a row, ms': delay },
    ]);
  } finally {
    watch.kill();
  }
});

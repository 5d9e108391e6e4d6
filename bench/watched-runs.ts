// `rxjs-metrics watch` on many long runs that it has already read, in a real browser; then a report of a sweep.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Browser, Page } from 'playwright-core';
import { commandPath } from '../test/support/command.js';
import { headline, median, printTable } from './harness.js';
import { runCommand, withScratchFolder } from './processes.js';

const RUNS = 100;
const GROUPS = 10;
const ROUNDS = 4;
const IDLE_MS = 1000;

function writeRuns(folder: string, steps: number, metrics: readonly string[]): void {
  mkdirSync(folder);
  for (let run = 0; run < RUNS; run++) {
    const valueAt = (step: number): string => (1 / (1 + step / (100 + 10 * run)) + Math.random() / 10).toFixed(6);
    const rows = Array.from({ length: steps }, (_, step) => `${step},${metrics.map(() => valueAt(step))}\n`);
    const home = join(folder, `run-${run}`);
    mkdirSync(home);
    writeFileSync(join(home, 'metrics.csv'), `step,${metrics}\n${rows.join('')}`);
    writeFileSync(join(home, 'config.json'), JSON.stringify({ lr: (run % GROUPS) / 100 }));
  }
}

/** The page's time once the first chart has every run at its last step. */
async function whenUsable(page: Page, lastStep: string): Promise<number> {
  const isUsable = ({ runs, lastStep }: { runs: number; lastStep: string }) => {
    const steps = [...document.querySelectorAll('section[aria-label=loss] td:last-child')];
    return steps.filter((cell) => cell.textContent === lastStep).length === runs && performance.now();
  };
  return (
    await page.waitForFunction(isUsable, { runs: RUNS, lastStep }, { timeout: 0, polling: 20 })
  ).jsonValue() as Promise<number>;
}

/** From a change of the view until its answer has been drawn. */
function timeView(page: Page, settings: string): Promise<number> {
  return page.evaluate(async (hash) => {
    const started = performance.now();
    await new Promise((resolve) => {
      addEventListener('hashchange', resolve, { once: true });
      location.hash = hash;
    });
    do await new Promise(requestAnimationFrame);
    while (document.querySelector('[aria-busy=true]'));
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
  }, settings);
}

/** The time that a page which nobody touches spends on scripts, styles and layout. */
async function timeIdle(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  async function workAfterWait(): Promise<number> {
    await page.waitForTimeout(IDLE_MS);
    const { metrics } = await session.send('Performance.getMetrics');
    const work = metrics.filter(({ name }) => /^(Script|RecalcStyle|Layout)Duration$/.test(name));
    return work.reduce((total, { value }) => total + 1000 * value, 0);
  }
  // The first wait holds the rest of the last zoom.
  const settled = await workAfterWait();
  return (await workAfterWait()) - settled;
}

async function timeWatch(browser: Browser, folder: string, steps: number): Promise<Record<string, string>> {
  const started = performance.now();
  const child = spawn(process.execPath, [commandPath, 'watch', folder, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [url] = await once(createInterface(child.stdout), 'line');
    const lastStep = (steps - 1).toLocaleString('en-US');
    const rounds: number[][] = [];
    const zoomTo = (length: number): string => `zoom:loss=31337_${31_337 + length}`;
    let read: number | undefined;
    let idle = NaN;
    while (rounds.length < ROUNDS) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(url);
      const times = [await whenUsable(page, lastStep)];
      read ??= performance.now() - started;
      for (const length of [20, 5000, 50_000]) times.push(await timeView(page, zoomTo(length)));
      for (const view of ['group=lr', `group=lr&${zoomTo(5000)}`]) times.push(await timeView(page, view));
      if (rounds.push(times) === ROUNDS) idle = await timeIdle(page);
      await page.close();
    }
    const headings = [
      'Usable, ms',
      'Zoom to 20 steps, ms',
      'To 5,000, ms',
      'To 50,000, ms',
      `In ${GROUPS} groups, ms`,
      'Their zoom, ms',
    ];
    // The first page waited for the reading.
    const medians = headings.map((heading, column) => [
      heading,
      median(rounds.slice(1).map((round) => round[column])).toFixed(0),
    ]);
    return {
      'Reading, with a page open, s': (read! / 1000).toFixed(0),
      ...Object.fromEntries(medians),
      'Work in an idle second, ms': idle.toFixed(0),
    };
  } finally {
    child.kill();
  }
}

/** Prints the tables of `watch`, if there is a browser, and of `report`. */
export const measureRuns = (browser: Browser | undefined): Promise<void> =>
  withScratchFolder(async (folder) => {
    const [long, sweep, report] = ['long', 'sweep', 'report.html'].map((name) => join(folder, name));
    if (browser) {
      writeRuns(long, 100_000, ['loss', 'accuracy']);
      const row = await timeWatch(browser, long, 100_000);
      printTable(
        'watch on 100 runs of 100,000 steps and 2 metrics (goals: usable in 2 s, a zoom in 0.5 s, no idle work)',
        [row],
      );
      const result = `usable in ${row['Usable, ms']} ms, a zoom in ${row['Zoom to 20 steps, ms']} ms`;
      headline('The dashboard of 100 runs of 100,000 steps', result);
    }
    writeRuns(sweep, 10_000, ['loss', 'accuracy', 'lr', 'grad_norm', 'reward']);
    const started = performance.now();
    runCommand('report', sweep, '-o', report);
    const row = {
      Seconds: ((performance.now() - started) / 1000).toFixed(1),
      MB: (statSync(report).size / 1e6).toFixed(1),
    };
    printTable('report of 100 runs of 10,000 steps and 5 metrics (goal: under 10 MB)', [row]);
    headline('`report` of 100 runs of 10,000 steps', `${row.Seconds} s, ${row.MB} MB`);
  });

// Two million points through serveDashboard, while one page has stalled; then a real browser opens the dashboard.
import { once } from 'node:events';
import { get } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { Subject } from 'rxjs';
import type { LogEntry } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import { chromiumPath, HOW_TO_GET_CHROMIUM, launchChromium } from '../../test/support/chromium.js';
import { median, printTable } from '../harness.js';
import { measureRuns } from '../watched-runs.js';

const POINTS = 2_000_000;
const browser = chromiumPath ? await launchChromium() : undefined;
if (!browser) console.log(`To time the page as well, ${HOW_TO_GET_CHROMIUM}.`);

function memory(): { kept: number; resident: number } {
  // Array buffers are freed after the collection that finds them.
  gc!();
  gc!();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return { kept: heapUsed + arrayBuffers, resident: rss };
}

/** From the request until the first chart is drawn, until all are there, and from a click until it is answered. */
async function timePage(url: string, charts: number): Promise<number[]> {
  const page = await browser!.newPage();
  await page.goto(url);
  async function when(selector: string, count = 1): Promise<number> {
    const hasCome = (wanted: { selector: string; count: number }) =>
      document.querySelectorAll(wanted.selector).length >= wanted.count && performance.now();
    return (await page.waitForFunction(hasCome, { selector, count })).jsonValue() as Promise<number>;
  }
  const first = await when('canvas');
  const all = await when('section', charts);
  const clicked = await page.evaluate(() => {
    document.querySelector<HTMLElement>('.rxm-controls [type=checkbox]')!.click();
    return performance.now();
  });
  const answered = await when('[aria-label$="log scale"]');
  await page.close();
  return [first, all, answered - clicked];
}

/** Keeps earlier dashboards in memory, as one that was freed late would be taken off the next one's figure. */
const closed: unknown[] = [];

async function measure(runs: number, metrics: number): Promise<Record<string, string>> {
  const before = memory();
  const subjects = Array.from({ length: runs }, () => new Subject<LogEntry>());
  const streams = Object.fromEntries(subjects.map((subject, run) => [`run ${run}`, subject]));
  const { url, close } = await serveDashboard(streams, { port: 0 });
  const [stalled] = await once(get(`${url}events`), 'response');

  const names = Array.from({ length: metrics }, (_, metric) => `metric ${metric}`);
  const values: Record<string, number> = {};
  const started = performance.now();
  for (let step = 0, points = 0; points < POINTS; step++) {
    for (const subject of subjects) {
      for (const name of names) values[name] = 1 / (1 + step / 1000) + Math.random() / 10;
      subject.next({ step, metrics: values });
    }
    if ((points += runs * metrics) % 10_000 === 0) await setImmediate();
  }
  const row: Record<string, string> = {
    'Runs × metrics': `${runs} × ${metrics}`,
    'ns a point': (((performance.now() - started) * 1e6) / POINTS).toFixed(0),
  };
  const after = memory();
  row['Kept, MB'] = ((after.kept - before.kept) / 1e6).toFixed(1);
  row['Resident growth, MB'] = ((after.resident - before.resident) / 1e6).toFixed(1);

  const times: number[][] = [];
  while (browser && times.length < 3) times.push(await timePage(url, metrics));
  for (const [column, name] of browser ? ['First chart, ms', 'All charts, ms', 'A click, ms'].entries() : []) {
    row[name] = median(times.map((round) => round[column])).toFixed(0);
  }
  stalled.destroy();
  await close();
  closed.push(close);
  return row;
}

const rows = [await measure(1, 1), await measure(5, 8), await measure(1, 1000), await measure(100, 200)];
printTable('serveDashboard after two million points (goals: under 100 MB, and a second)', rows);
await measureRuns(browser);
await browser?.close();

import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import type { Locator, Page } from 'playwright-core';
import type * as rxjs from 'rxjs';
import type * as metrics from 'rxjs-metrics';
import type { DashboardStreams, mountChart, mountDashboard } from 'rxjs-metrics/dashboard';
import { serveDashboard, type DashboardServer, type ServeDashboardOptions } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';

declare global {
  /** RxJS, and the root and dashboard entry points, in a page that `openLibrary` made. */
  const lib: typeof rxjs & typeof metrics & { mountChart: typeof mountChart; mountDashboard: typeof mountDashboard };
}

export const STRICT_POLICY = "default-src 'none'; script-src 'self'";
let script: Uint8Array | undefined;

/** Opens an empty page that has `lib`, under a Content-Security-Policy that comes as a real header. */
export async function openLibrary(page: { goto(url: string): Promise<unknown> }, policy = STRICT_POLICY) {
  const contents = ['rxjs', 'rxjs-metrics', 'rxjs-metrics/dashboard']
    .map((name) => `export * from '${name}';`)
    .join('');
  const options = { bundle: true, write: false, globalName: 'lib' } as const;
  script ??= buildSync({ ...options, stdin: { contents, resolveDir: 'test' } }).outputFiles[0].contents;
  const server = createServer(({ url }, response) => {
    const [type, body] =
      url === '/lib.js' ? ['javascript', script] : ['html', '<!doctype html><script src="lib.js"></script><body>'];
    response
      .writeHead(200, { 'Content-Type': `text/${type}; charset=utf-8`, 'Content-Security-Policy': policy })
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function eventually<T>(read: () => T | Promise<T>, expected: T) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    const actual = await read();
    try {
      return assert.equal(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** The text of each cell of a card's table. */
export const rowsOf = (card: Locator) =>
  card.locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

/** What a screen reader is told of a card's plot. */
export const summaryOf = (card: Locator) => card.getByRole('img').getAttribute('aria-label');

/** What a card reads out at its cursor, by heading. */
export const factsOf = (card: Locator) =>
  card
    .locator('dl > div')
    .evaluateAll((facts) =>
      Object.fromEntries(facts.map((fact) => [...fact.children].map((part) => part.textContent))),
    );

export const runsOf = (page: Page) => rowsOf(page.getByRole('table', { name: 'Runs' }));

/** Each stream's name and state, in the order of the names. */
export const statesOf = async (page: Page) =>
  (await runsOf(page)).map(([name, state]) => `${name} | ${state!.split(' ')[0]}`).sort();

export const titlesOf = (page: Page) => page.getByRole('heading', { level: 3 }).allTextContents();

/** The name and the lines of the file that a card's CSV button downloads. */
export async function downloadOf(card: Locator) {
  const [download] = await Promise.all([card.page().waitForEvent('download'), card.getByLabel('Download CSV').click()]);
  return {
    name: download.suggestedFilename(),
    lines: readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\r\n'),
  };
}

export const csvOf = async (card: Locator) => (await downloadOf(card)).lines;

/** Drags across a plot, between two shares of its width. */
export async function dragAcross(card: Locator, from: number, to: number) {
  const { mouse } = card.page();
  await card.scrollIntoViewIfNeeded();
  const { x, y, width } = (await card.locator('.u-over').boundingBox())!;
  await mouse.move(x + from * width, y + 80);
  await mouse.down();
  await mouse.move(x + to * width, y + 80, { steps: 2 });
  await mouse.up();
}

/** Serves the streams, opens the page with some settings in its address, and closes the server after `check`. */
export async function withDashboard(
  page: { goto(url: string): Promise<unknown> },
  streams: DashboardStreams,
  { settings = '', ...options }: ServeDashboardOptions & { settings?: string },
  check: (server: DashboardServer) => Promise<void>,
) {
  const server = await serveDashboard(streams, { port: 0, ...options });
  try {
    await page.goto(`${server.url}#${settings}`);
    await check(server);
  } finally {
    await server.close();
  }
}

/** Runs a program, opens the address that it prints, and ends the program after `check`. */
export async function withProgram(page: Page, args: string[], check: () => Promise<void>) {
  const loader = args[0].endsWith('.ts') ? ['--import', 'tsx'] : [];
  const child = spawn(process.execPath, [...loader, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    let url: string | undefined;
    for await (const line of createInterface(child.stdout)) if ((url = /http:\S+/.exec(line)?.[0])) break;
    child.stdout.resume();
    await page.goto(url!);
    await check();
  } finally {
    child.kill();
  }
}

/** The box around a plot's coloured pixels, in shares of the plot from its top left. Axes and grid are grey. */
export async function inkOf(card: Locator) {
  await card.locator('canvas').waitFor();
  return card.evaluate((element) => {
    const canvas = element.querySelector('canvas')!;
    const [outer, plot] = [canvas, element.querySelector('.u-over')!].map((part) => part.getBoundingClientRect());
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    const ink = { left: 9, right: -9, top: 9, bottom: -9, topAt: NaN };
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      const [red, , blue, alpha] = data.subarray(4 * pixel, 4 * pixel + 4);
      if (alpha < 20 || Math.abs(red - blue) < 80) continue;
      const x = (outer.left + (pixel % canvas.width) - plot.left) / plot.width;
      const y = (outer.top + Math.floor(pixel / canvas.width) - plot.top) / plot.height;
      if (y < ink.top) [ink.top, ink.topAt] = [y, x];
      [ink.left, ink.right, ink.bottom] = [Math.min(ink.left, x), Math.max(ink.right, x), Math.max(ink.bottom, y)];
    }
    return ink;
  });
}

/** The text of each of a card's headline values, with its interval if it has one. */
export const headlineOf = (card: Locator) => card.locator('.rxm-headline :is(p, li)').allTextContents();

/** A card's warnings. */
export const alertsOf = async (card: Locator) => (await card.locator('.rxm-alert').allTextContents()).join(' · ');

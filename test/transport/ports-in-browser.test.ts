import { buildSync } from 'esbuild';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';

const test = chromiumSuite('postStats and fromPort');

let bundle: string | undefined;

/** What `fromPort` makes of a real web worker that runs `code`. The page may terminate it when it says 'stop me'. */
async function watchWorker(page: Page, code: string, { overChannel = false } = {}) {
  const contents = `
    import { fromPort, postStats, scanMoments } from './src/entries/index.ts';
    import { concat, map, NEVER, of, range } from 'rxjs';
    Object.assign(globalThis, { fromPort, postStats, scanMoments, concat, map, NEVER, of, range });`;
  bundle ??= buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, write: false }).outputFiles[0].text;
  // Web Locks need a secure context, which localhost is. The route answers, so nothing goes to a socket.
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  await page.addScriptTag({ content: bundle });
  return page.evaluate(
    ([source, overChannel]) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source])));
      const { port1, port2 } = new MessageChannel();
      worker.postMessage(undefined, [port2]);
      const others: unknown[] = [];
      worker.onerror = (event) => event.preventDefault();
      worker.onmessage = ({ data }) => {
        if (typeof data === 'string') others.push(data);
        if (data['rxjs-metrics'] === 'alive' && others.includes('stop me')) worker.terminate();
      };
      const seen: any[] = [];
      return new Promise<any>((resolve) => {
        const end = (error?: Error) => {
          const last = seen.at(-1);
          const mean = last?.mean.get?.(1) ?? last?.mean;
          resolve({
            updates: seen.length,
            count: last?.count,
            mean,
            others,
            error: error && `${error.name}: ${error.message}`,
          });
        };
        (globalThis as any)
          .fromPort(overChannel ? port1 : worker)
          .subscribe({ next: (stats: any) => seen.push(stats), error: end, complete: end });
      });
    },
    [`${bundle};\n${code}`, overChannel] as const,
  );
}

test('a fast web worker delivers few snapshots, and the last, with real ndarrays', async (page) => {
  const code = `
    postMessage('hello');
    range(0, 20001).pipe(map((index) => [[1, index]]), scanMoments(), postStats(self)).subscribe();
    close();`;
  const { updates, mean, ...rest } = await watchWorker(page, code);
  assert.equal(rest, { count: 20_001, others: ['hello'], error: undefined });
  assert.ok(Math.abs(mean - 10_000) < 1e-10 && updates < 2000);
});

test('an error crosses a MessagePort with its name', async (page) => {
  const code = `onmessage = ({ ports }) => of([[1, 2]], [[3]]).pipe(scanMoments(), postStats(ports[0])).subscribe({ error() {} });`;
  const { count, error } = await watchWorker(page, code, { overChannel: true });
  assert.is(count, 1);
  assert.match(error, /^ShapeError: scanMoments: input 1/);
});

test('a web worker that throws is an error', async (page) => {
  assert.match((await watchWorker(page, `throw new Error('boom')`)).error, /the worker failed.*boom/);
});

test('a web worker that is terminated is an error', async (page) => {
  const code = `postMessage('stop me'); concat(of(7), NEVER).pipe(scanMoments(), postStats(self)).subscribe();`;
  const { mean, error } = await watchWorker(page, code);
  assert.is(mean, 7);
  assert.match(error, 'the worker was stopped');
});

test.run();

// The main rows of the other sections, in a page.
import { build } from 'esbuild';
import { chromiumPath, HOW_TO_GET_CHROMIUM, launchChromium } from '../../test/support/chromium.js';
import { printTable, type Row } from '../harness.js';

if (chromiumPath === undefined) {
  console.log(`\nChromium is left out: ${HOW_TO_GET_CHROMIUM}.`);
} else {
  const entryPoints = ['bench/workloads/page.ts'];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: 'bench' });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    // Every request is answered here, so no server is needed.
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (!pathname.endsWith('.wasm')) return route.fulfill({ contentType: 'text/html', body: '' });
      const path = `node_modules/@tensorflow/tfjs-backend-wasm/dist${pathname}`;
      return route.fulfill({ contentType: 'application/wasm', path });
    });
    await page.goto('http://localhost/');
    await page.addScriptTag({ content: outputFiles[0].text });
    const tables = await page.evaluate<Record<string, Row[]>>('bench.run()');
    for (const [title, rows] of Object.entries(tables)) printTable(`Chromium ${browser.version()}: ${title}`, rows);
  } finally {
    await browser.close();
  }
}

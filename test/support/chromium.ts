import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { suite } from 'uvu';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where Chromium is on the PATH, if it is. */
export const chromiumPath = ['chromium', 'chromium-browser']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find(isProgram);

export const HOW_TO_GET_CHROMIUM = 'put `chromium` on the PATH (Debian: apt-get install chromium)';

export const launchChromium = (): Promise<Browser> =>
  chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] });

/**
 * Tests that share one Chromium and get a new page each. An error that the page leaves uncaught fails its test. Without
 * Chromium they are skipped, with a message that names `subject`. End the file with `.run()`, as for any suite.
 */
export function chromiumSuite(subject: string) {
  const tests = suite(subject);
  let browser: Browser | undefined;
  if (!chromiumPath) tests.skip(`${subject} in a browser; ${HOW_TO_GET_CHROMIUM}`);
  tests.after(() => browser?.close());

  function test(name: string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}) {
    if (!chromiumPath) return;
    tests(name, async () => {
      browser ??= await launchChromium();
      const page = await browser.newPage({ locale: 'en-US', ...options });
      const uncaught: Error[] = [];
      page.on('pageerror', (error) => uncaught.push(error));
      try {
        await body(page);
      } finally {
        await page.context().close();
      }
      if (uncaught.length > 0) throw uncaught[0];
    });
  }
  return Object.assign(test, { run: () => tests.run() });
}

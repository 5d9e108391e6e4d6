import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContext, type BrowserContextOptions, type Page } from 'playwright-core';
import { suite } from 'uvu';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where the first of these programs is on the PATH, if any is. */
export const findProgram = (...names: string[]) =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(isProgram);

// The shell has no window or toolbar to draw, so the tests take two fifths less time.
export const chromiumPath = findProgram('chromium-headless-shell', 'chromium', 'chromium-browser');

export const HOW_TO_GET_CHROMIUM = 'put `chromium` on the PATH (Debian: apt-get install chromium-headless-shell)';

export const launchChromium = (): Promise<Browser> =>
  chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-gpu', '--disable-quic', '--enable-unsafe-webgpu'],
  });

interface ClosablePage {
  on(event: 'pageerror', listener: (error: unknown) => void): unknown;
  close(): Promise<void>;
}

/** Runs a test's body and closes its page. An error that the page leaves uncaught is thrown. */
export async function runInPage<AnyPage extends ClosablePage>(page: AnyPage, body: (page: AnyPage) => Promise<void>) {
  const uncaught: unknown[] = [];
  page.on('pageerror', (error) => uncaught.push(error));
  try {
    await body(page);
  } finally {
    await page.close();
  }
  if (uncaught.length > 0) throw uncaught[0];
}

/**
 * Tests that share one Chromium and get a new page each. An error that the page leaves uncaught fails its test. Without
 * Chromium they are skipped, with a message that names `subject`. End the file with `.run()`, as for any suite.
 */
export function chromiumSuite(subject: string) {
  const tests = suite(subject);
  let browser: Browser | undefined;
  let shared: BrowserContext | undefined;
  if (!chromiumPath) tests.skip(`${subject} in a browser; ${HOW_TO_GET_CHROMIUM}`);
  tests.after(() => browser?.close());

  async function openPage(options: BrowserContextOptions | undefined) {
    browser ??= await launchChromium();
    if (options) return browser.newPage({ locale: 'en-US', ...options });
    if (!shared) {
      shared = await browser.newContext({ locale: 'en-US' });
      // This tab keeps the window open. A new window would take longer than most tests.
      await shared.newPage();
    }
    return shared.newPage();
  }

  function test(name: string, body: (page: Page) => Promise<void>, options?: BrowserContextOptions) {
    if (!chromiumPath) return;
    tests(name, async () => {
      await runInPage(await openPage(options), body);
    });
  }
  return Object.assign(test, { run: () => tests.run() });
}

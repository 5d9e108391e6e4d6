import { launch, type Browser, type Page } from 'puppeteer-core';
import { suite } from 'uvu';
import { findProgram, runInPage } from './chromium.js';
import { folderWith } from './logs.js';

const firefoxPath = findProgram('firefox-esr', 'firefox');

/** As `chromiumSuite`. Playwright drives only its own build of Firefox, so this goes through Puppeteer. Files are saved in `downloads`. */
export function firefoxSuite(subject: string) {
  const tests = suite(subject);
  const downloads = folderWith();
  const extraPrefsFirefox = { 'browser.download.folderList': 2, 'browser.download.dir': downloads };
  let browser: Browser | undefined;
  if (!firefoxPath) tests.skip(`${subject}; put \`firefox\` on the PATH (Debian: apt-get install firefox-esr)`);
  tests.after(() => browser?.close());

  function test(name: string, body: (page: Page) => Promise<void>) {
    if (!firefoxPath) return;
    tests(name, async () => {
      browser ??= await launch({
        browser: 'firefox',
        executablePath: firefoxPath,
        timeout: 120_000,
        extraPrefsFirefox,
      });
      const page = await browser.newPage();
      await page.setViewport({ width: 1280, height: 900 });
      await runInPage(page, body);
    });
  }
  return Object.assign(test, { downloads, run: () => tests.run() });
}

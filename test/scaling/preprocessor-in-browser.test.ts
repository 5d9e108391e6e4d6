import { buildSync } from 'esbuild';
import { readFileSync } from 'node:fs';
import { lastValueFrom, of } from 'rxjs';
import { preprocessor, scanProfile, serializeStats } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';

const test = chromiumSuite('preprocessor');
const cases = JSON.parse(readFileSync('test/scaling/fixtures/preprocessor-cases.json', 'utf8'));

test(
  'a saved profile gives the same features, bit for bit, in a page of another language',
  async (page) => {
    const profile = await lastValueFrom(of(cases.training as object[]).pipe(scanProfile()));
    const contents = "export { parseStats, preprocessor } from './src/entries/index.ts';";
    const bundle = buildSync({
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      write: false,
      globalName: 'library',
    });
    await page.addScriptTag({ content: bundle.outputFiles[0].text });
    for (const scale of ['standard', 'robust', 'minMax'] as const) {
      const inPage = await page.evaluate(
        ([saved, rows, scale]) => {
          const { parseStats, preprocessor } = (globalThis as any).library;
          const { featureNames, data } = preprocessor(parseStats(saved), { scale }).transform(rows);
          return [featureNames, Array.from(data)];
        },
        [serializeStats(profile), cases.new, scale],
      );
      const { featureNames, data } = preprocessor(profile, { scale }).transform(cases.new);
      assert.equal(inPage, [[...featureNames], Array.from(data)]);
    }
  },
  { locale: 'sv-SE' },
);

test.run();

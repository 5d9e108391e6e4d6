// What an import adds to an app: minified and gzipped, with ndarray and without RxJS.
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { printTable } from '../harness.js';

function kilobytesOf(imports: string, entry = 'rxjs-metrics'): string {
  const stdin = { contents: `export ${imports} from '${entry}';`, resolveDir: '.' };
  const options = { bundle: true, minify: true, format: 'esm', write: false } as const;
  const { outputFiles } = buildSync({ ...options, external: ['rxjs'], stdin });
  return (gzipSync(outputFiles[0].contents).length / 1000).toFixed(1);
}

const cases = ['{ windowedMean }', '{ windowedMean, scanMoments, mergeStats, standardize }', '*'];
const views = ['{ mountChart }', '{ mountDashboard }'];
printTable('Size in an app', [
  ...cases.map((imports) => ({ Imports: imports, kB: kilobytesOf(imports) })),
  ...views.map((imports) => ({ Imports: imports, kB: kilobytesOf(imports, 'rxjs-metrics/dashboard') })),
]);

// Turns uPlot and the page's script into modules, so that the dashboard reads no file and fetches nothing at run time.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { buildSync } from 'esbuild';

function write(path, code) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `// @ts-nocheck\n// Written by scripts/generate/page.mjs.\n${code}\n`);
}

const fromUplot = (file) => readFileSync(`node_modules/uplot/${file}`, 'utf8');

// uPlot touches the window as it loads. Inside a function, that waits until the first chart is drawn.
write(
  'src/dashboard/generated/uplot.ts',
  `export function loadUplot(): unknown {
/*! uPlot, https://github.com/leeoniya/uPlot
${fromUplot('LICENSE')}
*/
${fromUplot('dist/uPlot.iife.min.js')}
return uPlot;
}

export const uplotStyles: string = ${JSON.stringify(fromUplot('dist/uPlot.min.css'))};`,
);

const licenceOf = (name) => `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}*/`;

const { outputFiles } = buildSync({
  stdin: {
    contents: "import { startPage } from './page/start-page.js'; startPage();",
    resolveDir: 'src/dashboard',
  },
  bundle: true,
  minify: true,
  target: 'es2022',
  legalComments: 'eof',
  footer: { js: ['preact', 'papaparse', '@exodus/bytes'].map(licenceOf).join('\n') },
  write: false,
});
write(
  'src/dashboard/server/generated/page-script.ts',
  `export const pageScript: string = ${JSON.stringify(outputFiles[0].text)};`,
);

// Bundles page.ts and serves it, as any front-end tool would: npx tsx examples/train-in-page/serve.ts
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const entry = fileURLToPath(new URL('page.ts', import.meta.url));
const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: 'esm', write: false });
const page = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Training in the page</title>
<body style="margin: 0"><script type="module" src="page.js"></script></body>`;

const server = createServer(({ url }, response) => {
  const [type, body] = url === '/page.js' ? ['text/javascript', outputFiles[0].contents] : ['text/html', page];
  response.writeHead(200, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}).listen(0, '127.0.0.1', () => console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}/`));

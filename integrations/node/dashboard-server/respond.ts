import type { IncomingMessage, ServerResponse } from 'node:http';
import type { EventFeed } from './event-feed.js';
import { pageScript } from './generated/page-script.js';
import { isOwnHost } from './is-own-host.js';

const MOST_PAGES = 64;
const KEEP_ALIVE_MS = 30_000;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

// Addresses are relative, so the page also works under a path of a proxy.
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>rxjs-metrics</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="page.css">
<script defer src="page.js"></script>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#0072b2"/><path d="M3 4l3 6 2-2 2 3 3 1" fill="none" stroke="#fff" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>';

const assets = /* @__PURE__ */ new Map([
  ['/', ['text/html', PAGE]],
  ['/page.js', ['text/javascript', pageScript]],
  ['/page.css', ['text/css', 'body { display: grid; grid-template-columns: 100%; min-height: 100vh; margin: 0 }']],
  ['/icon.svg', ['image/svg+xml', ICON]],
]);

function writeHead(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, {
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Security-Policy': POLICY,
    'Cache-Control': 'no-store',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
    // Tells nginx to pass events on as they come.
    'X-Accel-Buffering': 'no',
  });
}

/** Answers with the page's own assets and events, and nothing else. No path ever reaches the file system. */
export function respond(request: IncomingMessage, response: ServerResponse, feed: EventFeed, host: string): void {
  const refuse = (status: number, reason: string): void => void writeHead(response, status, 'text/plain').end(reason);
  if (!isOwnHost(request.headers.host, host)) {
    return refuse(403, 'This dashboard does not answer to that host name. Use its address, or set the option host.\n');
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('Allow', 'GET, HEAD');
    return refuse(405, 'This dashboard can only be read.\n');
  }
  const [path] = (request.url ?? '').split('?');
  const asset = assets.get(path);
  if (asset) return void writeHead(response, 200, asset[0]).end(asset[1]);
  if (path !== '/events') return refuse(404, 'Not found.\n');
  if (feed.size >= MOST_PAGES) return refuse(503, `This dashboard already has ${MOST_PAGES} pages open.\n`);

  writeHead(response, 200, 'text/event-stream');
  if (request.method === 'HEAD') return void response.end();
  // Finds pages that vanished, as on a laptop that went to sleep, while there is nothing to send.
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  feed.add(response);
}

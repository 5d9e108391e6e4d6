import type { IncomingMessage, ServerResponse } from 'node:http';
import { answer } from '../recording/answer.js';
import { fromWire, toWire } from '../recording/wire.js';
import type { Recording } from '../recording/recording.js';
import type { EventFeed } from './event-feed.js';
import { pageScript } from './generated/page-script.js';
import { isOwnHost, isToken, queryFor } from './access.js';
import { ICON, PAGE_HEAD, PAGE_STYLE } from './page-parts.js';

const MOST_PAGES = 64;
const KEEP_ALIVE_MS = 30_000;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

// Addresses are relative, so the page also works under a path of a proxy.
const pageWith = (query: string): string => `${PAGE_HEAD}
<link rel="icon" href="icon.svg${query}">
<link rel="stylesheet" href="page.css${query}">
<script defer src="page.js${query}"></script>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;

const assets = /* @__PURE__ */ new Map([
  ['/page.js', ['text/javascript', pageScript]],
  ['/page.css', ['text/css', PAGE_STYLE]],
  ['/icon.svg', ['image/svg+xml', ICON]],
]);

function writeHead(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, {
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Security-Policy': POLICY,
    'Cache-Control': 'no-store',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
    // Tells nginx to pass events on as they come.
    'X-Accel-Buffering': 'no',
  });
}

/** What a server shows, under which names, and to whom. */
interface Site {
  readonly recording: Recording;
  readonly feed: EventFeed;
  readonly host: string;
  readonly allowedHosts?: readonly string[];
  readonly token: string | undefined;
}

function answerQuery(query: URLSearchParams, recording: Recording): [status: number, type: string, body: string] {
  // Ids mean other series in the next run on the same port.
  if (query.get('recording') !== recording.id) return [409, 'text/plain', 'That is of another run. Reload the page.\n'];
  try {
    return [200, 'application/json', toWire(answer(recording, fromWire(query.get('question') ?? '')))];
  } catch (error) {
    return [400, 'text/plain', `${(error as Error).message}\n`];
  }
}

/** Answers with the page's own assets and what is recorded, and nothing else. No path ever reaches the file system. */
export function respond(request: IncomingMessage, response: ServerResponse, site: Site): void {
  const { feed, host, allowedHosts, token } = site;
  const refuse = (status: number, reason: string): void => void writeHead(response, status, 'text/plain').end(reason);
  if (!isOwnHost(request.headers.host, host, allowedHosts)) {
    const advice = 'Use its address, or admit the name with allowedHosts or --allow-host.';
    return refuse(403, `This dashboard does not answer to that host name. ${advice}\n`);
  }
  const [path, search] = (request.url ?? '').split('?');
  const query = new URLSearchParams(search);
  if (token !== undefined && !isToken(query.get('token'), token)) {
    return refuse(403, 'This dashboard needs its token. Open the whole address that it printed, with ?token=…\n');
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('Allow', 'GET, HEAD');
    return refuse(405, 'This dashboard can only be read.\n');
  }
  if (path === '/') return void writeHead(response, 200, 'text/html').end(pageWith(queryFor(token)));
  const asset = assets.get(path);
  if (asset) return void writeHead(response, 200, asset[0]).end(asset[1]);
  if (path === '/ask') {
    const [status, type, body] = answerQuery(query, site.recording);
    return void writeHead(response, status, type).end(body);
  }
  if (path !== '/events') return refuse(404, 'Not found.\n');
  if (feed.size >= MOST_PAGES) return refuse(503, `This dashboard already has ${MOST_PAGES} pages open.\n`);

  writeHead(response, 200, 'text/event-stream');
  if (request.method === 'HEAD') return void response.end();
  // Finds pages that vanished, as on a laptop that went to sleep, while there is nothing to send.
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  feed.add(response);
}

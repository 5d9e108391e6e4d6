// Turns JSON requests into features, as the model's training rows were, and tells Prometheus of latency and drift.
// Usage: serve.ts PROFILE [--port 3000] [--dashboard], where PROFILE is from `rxjs-metrics profile -o`.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { share, Subject } from 'rxjs';
import { detectDrift, preprocessor, scanQuantiles } from 'rxjs-metrics';
import type { Drift, Profile, Quantiles } from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { loadStats, serveDashboard } from 'rxjs-metrics/node';

const LARGEST_REQUEST = 1 << 20;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { port: { type: 'string', default: '3000' }, dashboard: { type: 'boolean' } },
});
const profile = await loadStats<Profile>(positionals[0]);
const { featureNames, transform } = preprocessor(profile, { scale: 'robust' });

const latency$ = new Subject<number>();
const rows$ = new Subject<object>();
let latency: Quantiles<number> | undefined;
let drift: Drift | undefined;

const sketch$ = latency$.pipe(
  scanQuantiles({ window: { duration: 600_000, buckets: 20 }, emit: { interval: 1000 } }),
  share(),
);
const verdict$ = rows$.pipe(detectDrift(profile), share());
sketch$.subscribe((sketch) => (latency = sketch));
verdict$.subscribe((verdict) => (drift = verdict));
const dashboard = flags.dashboard && (await serveDashboard({ latency: sketch$, drift: verdict$ }));

/** It counts the bytes as they come, since a chunked request does not state its length. */
async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= LARGEST_REQUEST) chunks.push(chunk);
  }
  if (size > LARGEST_REQUEST) throw new Error(`expected a body of at most 1 MiB, got ${size} bytes; send less`);
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
}

async function scale(request: IncomingMessage): Promise<Record<string, number>> {
  const body = await readJson(request);
  if (Array.isArray(body)) throw new Error('expected one object, got a list');
  // This throws for a bad request before any stream has seen it, so the streams never fail.
  const features = transform(body);
  rows$.next(body as object);
  return Object.fromEntries(featureNames.map((name, feature) => [name, features.get(0, feature)]));
}

async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const send = (status: number, type: string, text: string): void =>
    void response.writeHead(status, { 'content-type': type }).end(text);
  if (request.url === '/metrics') {
    const text = toPrometheus({ latency_seconds: latency, drift });
    return send(200, 'text/plain; version=0.0.4; charset=utf-8', text);
  }
  if (request.url !== '/scale' || request.method !== 'POST')
    return send(404, 'text/plain', 'POST /scale, or GET /metrics\n');
  const start = performance.now();
  try {
    send(200, 'application/json', JSON.stringify(await scale(request)));
  } catch (error) {
    send(400, 'application/json', JSON.stringify({ error: (error as Error).message }));
  }
  latency$.next((performance.now() - start) / 1000);
}

const server = createServer(respond).listen(Number(flags.port), '127.0.0.1', () => {
  console.log(`Serving ${featureNames.length} features at http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  if (dashboard) console.log(`Watch it at ${dashboard.url}`);
});

// Scales JSON requests by name, as the model's training data was, and tells Prometheus of its latency and of drift.
// Usage: serve.ts STATS [--port 3000], where STATS is from `rxjs-metrics fit --distribution`.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { Subject } from 'rxjs';
import { detectDrift, robustScaler, scanQuantiles, toFeatures } from 'rxjs-metrics';
import type { Distribution, Drift, Quantiles, Value } from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { loadStats } from 'rxjs-metrics/node';

const LARGEST_REQUEST = 1 << 20;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { port: { type: 'string', default: '3000' } },
});
const reference = await loadStats<Distribution>(positionals[0]);
const names = reference.featureNames ?? [];
const scaler = robustScaler(reference);

const latency$ = new Subject<number>();
const features$ = new Subject<Value>();
let latency: Quantiles<number> | undefined;
let drift: Drift | undefined;

latency$
  .pipe(scanQuantiles({ window: { duration: 600_000, buckets: 20 }, emit: { interval: 1000 } }))
  .subscribe((sketch) => (latency = sketch));

features$.pipe(detectDrift(reference)).subscribe((verdict) => (drift = verdict));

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
  const features = toFeatures(body, names);
  features$.next(features);
  const scaled = scaler.transform(features);
  return Object.fromEntries(names.map((name, feature) => [name, scaled.get(0, feature)]));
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
  console.log(`Scaling ${names.join(', ')} at http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

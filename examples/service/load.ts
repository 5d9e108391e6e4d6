// Sends the service rows of a table, and prints its alarms.
// Usage: load.ts TABLE [--shift wind=1.5] [--url http://127.0.0.1:3000]
import { parseArgs } from 'node:util';
import { batches } from 'rxjs-metrics';
import { readBatches, readColumns } from 'rxjs-metrics/node';

const REQUESTS = 1000;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { shift: { type: 'string' }, url: { type: 'string', default: 'http://127.0.0.1:3000' } },
});
const [table] = positionals;
const names = await readColumns(table);
const [shifted, amount] = flags.shift?.split('=') ?? [];
if (shifted !== undefined && !(names.includes(shifted) && Number.isFinite(Number(amount)))) {
  throw new Error(`expected --shift NAME=NUMBER, with one of ${names.join(', ')}, got ${flags.shift}`);
}

const rows: number[][] = [];
for await (const { data } of readBatches(table, { batchSize: 1 })) rows.push(Array.from(data));

// Shuffled, so that the requests come from all seasons, as the training data did.
let sent = 0;
for (const { data } of batches(rows, { batchSize: 1, epochs: REQUESTS, shuffle: true, seed: 1 })) {
  const request = Object.fromEntries(
    names.map((name, column) => [name, data[column] + (name === shifted ? Number(amount) : 0)]),
  );
  const response = await fetch(`${flags.url}/scale`, { method: 'POST', body: JSON.stringify(request) });
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  if (++sent === REQUESTS) break;
}

const metrics = await (await fetch(`${flags.url}/metrics`)).text();
console.log(metrics.match(/^drift_alarm.*/gm)?.join('\n'));

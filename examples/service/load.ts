// Sends the service rows of a table, and prints its alarms. --shift moves a number in every request, and --mix gives a
// tenth of them a category.
// Usage: load.ts TABLE [--shift wind=1.5] [--mix weather=hail] [--url http://127.0.0.1:3000]
import { parseArgs } from 'node:util';
import { batches } from 'rxjs-metrics';
import { readRows } from 'rxjs-metrics/node';

const REQUESTS = 1000;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    shift: { type: 'string' },
    mix: { type: 'string' },
    url: { type: 'string', default: 'http://127.0.0.1:3000' },
  },
});

const rows: Record<string, unknown>[] = [];
for await (const list of readRows(positionals[0])) rows.push(...list);

/** The column and the value of a flag, if it is given. */
function readFlag(flag: 'shift' | 'mix', type: 'number' | 'string'): string[] {
  const [name, value] = flags[flag]?.split('=') ?? [];
  if (name === undefined) return [];
  const names = Object.keys(rows[0]).filter((column) => rows.some((row) => typeof row[column] === type));
  if (names.includes(name) && value && (type === 'string' || Number.isFinite(Number(value)))) return [name, value];
  throw new Error(`expected --${flag} NAME=${type.toUpperCase()}, with one of ${names.join(', ')}, got ${flags[flag]}`);
}
const [shifted, amount] = readFlag('shift', 'number');
const [mixed, category] = readFlag('mix', 'string');

// Shuffled, so that the requests come from all seasons, as the training data did.
let sent = 0;
for (const { data } of batches([...rows.keys()], { batchSize: 1, epochs: REQUESTS, shuffle: true, seed: 1 })) {
  const request = { ...rows[data[0]] };
  if (shifted && request[shifted] !== null) request[shifted] = Number(request[shifted]) + Number(amount);
  if (mixed && sent % 10 === 0) request[mixed] = category;
  const response = await fetch(`${flags.url}/scale`, { method: 'POST', body: JSON.stringify(request) });
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  if (++sent === REQUESTS) break;
}

const metrics = await (await fetch(`${flags.url}/metrics`)).text();
console.log(metrics.match(/^drift_alarm.*/gm)?.join('\n'));

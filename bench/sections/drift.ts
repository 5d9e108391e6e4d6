// What detectDrift costs with many groups, and for tables.
import { from, lastValueFrom, of, Subject } from 'rxjs';
import { detectDrift, scanMoments, type AnyStats } from 'rxjs-metrics';
import { tableScenarios } from '../../test/support/table-traffic.js';
import { gatherers, WINDOW } from '../../test/support/traffic.js';
import { chosenRows, printTable, race, ratio, type Row } from '../harness.js';
import { heldKilobytes } from '../memory.js';
import { randomNormal } from '../workloads/data.js';

const KINDS = ['moments', 'distribution'] as const;

const referenceOf = (kind: (typeof KINDS)[number], features: number): Promise<AnyStats> =>
  lastValueFrom(of(randomNormal([5000, features])).pipe((gatherers[kind] as typeof scanMoments)()));

function rowsOf(count: number, features: number): Float32Array[] {
  const data = randomNormal([count, features]).data as Float32Array;
  return Array.from({ length: count }, (_, row) => data.subarray(row * features, (row + 1) * features));
}

/** Enough to fill the window of each of 100 groups twice. */
const ROWS = 200_000;

async function costOfGroups(kind: (typeof KINDS)[number]): Promise<Row> {
  const reference = await referenceOf(kind, 20);
  const inputs = rowsOf(ROWS, 20).map((row, index) => ({ row, index }));
  const inGroups = (groups: number) => () =>
    lastValueFrom(
      from(inputs).pipe(detectDrift(reference, { select: ({ row }) => row, groupBy: ({ index }) => index % groups })),
    );
  const { one, hundred } = await race({ one: inGroups(1), hundred: inGroups(100) }, { rounds: 3, warmUps: 0 });
  return {
    'One group of 20 features, µs a row': ((1000 * one) / ROWS).toFixed(1),
    '100 groups, as time': ratio(hundred / one),
  };
}

async function memoryOfGroups(kind: (typeof KINDS)[number]): Promise<Row> {
  const GROUPS = 100;
  const rows = rowsOf(1500, 20);
  const inputs$ = new Subject<{ row: Float32Array; group: number }>();
  const watch = detectDrift(await referenceOf(kind, 20), {
    select: ({ row }: { row: Float32Array; group: number }) => row,
    groupBy: ({ group }) => group,
  });
  const subscription = inputs$.pipe(watch).subscribe();
  const before = await heldKilobytes();
  const kept: Row = {};
  for (const [index, row] of rows.entries()) {
    for (let group = 0; group < GROUPS; group++) inputs$.next({ row, group });
    if (index === 9 || index === rows.length - 1)
      kept[`kB a group, after ${index + 1} rows`] = (((await heldKilobytes()) - before) / GROUPS).toFixed(0);
  }
  subscription.unsubscribe();
  return kept;
}

const costs: Row[] = [];
for (const { kind } of chosenRows(KINDS.map((kind) => ({ kind, name: `Cost against ${kind}` })))) {
  costs.push({
    Against: kind,
    ...(await costOfGroups(kind)),
    ...(await memoryOfGroups(kind)),
  });
}
printTable('What `detectDrift` costs, at a row an input', costs);

const TIMED = /^(Categories: no change, only 500|Profile: no change, 5 columns|Embeddings: no change, 384)/;
const tableCosts: Row[] = [];
for (const { name, gather, training, referenceSize } of chosenRows(tableScenarios(1))) {
  if (!TIMED.test(name)) continue;
  const reference = await lastValueFrom(of(training(referenceSize)).pipe(gather()));
  const samples$ = from(training(10 * WINDOW) as never[]);
  const watch = detectDrift(reference);
  const { time } = await race({ time: () => lastValueFrom(samples$.pipe(watch)) }, { rounds: 3, warmUps: 1 });
  tableCosts.push({ Against: name, 'µs a sample': ((1000 * time) / (10 * WINDOW)).toFixed(1) });
}
printTable('The same for tables and embeddings', tableCosts);

/** `CLOCK=cpu` counts processor time, which a busy machine disturbs less. It includes the collector's threads. */
export const usesCpuTime = typeof process !== 'undefined' && process.env.CLOCK === 'cpu';

/** In ms. */
export function now(): number {
  if (!usesCpuTime) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** What a contender gives if it has timed itself, as one in another process does. */
export class OwnTime {
  constructor(readonly ms: number) {}
}

async function timeOf(work: () => unknown): Promise<number> {
  const started = now();
  const result = await work();
  return result instanceof OwnTime ? result.ms : now() - started;
}

/** Runs the contenders in turn, round after round, and gives each one's median time for a call in ms. */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 9, warmUps = 2 } = {},
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const times = names.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [place, name] of names.entries()) {
      const time = await timeOf(contenders[name]);
      if (round >= 0) times[place].push(time);
    }
  }
  return Object.fromEntries(names.map((name, place) => [name, median(times[place])])) as Record<Name, number>;
}

export const median = (values: number[]): number => [...values].sort((a, b) => a - b)[values.length >> 1];

export const ratio = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)}×`;

/** Prints a Markdown table whose columns are the keys of the rows. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? '')))];
  const widths = columns.map((_, column) => Math.max(3, ...lines.map((cells) => cells[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  console.log(`\n### ${title}\n`);
  for (const cells of lines) console.log(`| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
}

/** Does its work this many times over. */
export type Repeatable = (times: number) => unknown;

export const repeating =
  (work: () => unknown): Repeatable =>
  (times) => {
    for (let done = 0; done < times; done++) work();
  };

const TURN_MS = 25;

/** `race` for work of any length: each is repeated to fill a turn of about 25 ms. Gives the ms for doing it once. */
export async function raceRepeated<Name extends string>(
  contenders: Record<Name, Repeatable>,
  { rounds = 11 } = {},
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const repeats = {} as Record<Name, number>;
  for (const name of names) {
    // The doubling also warms the contender up.
    let elapsed = 0;
    let times = 0.5;
    while (elapsed < TURN_MS) elapsed = await timeOf(() => contenders[name]((times *= 2)));
    repeats[name] = Math.ceil((times * TURN_MS) / elapsed);
  }
  const each = <Value>(valueOf: (name: Name) => Value) =>
    Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, Value>;
  const turns = await race(
    each((name) => () => contenders[name](repeats[name])),
    { rounds, warmUps: 1 },
  );
  return each((name) => turns[name] / repeats[name]);
}

/** Throws unless a result matches a peer's, to a tolerance that is relative for values over 1. */
export function checkClose(what: string, actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  if (actual.length !== expected.length) throw new Error(`${what}: ${actual.length} values, not ${expected.length}`);
  for (let index = 0; index < actual.length; index++) {
    if (Math.abs(actual[index] - expected[index]) <= tolerance * Math.max(1, Math.abs(expected[index]))) continue;
    throw new Error(`${what}: expected ${expected[index]} at ${index}, got ${actual[index]}`);
  }
}

export type Row = Record<string, string | number>;

export const gigabytesPerSecond = (bytes: number, ms: number): string => (bytes / ms / 1e6).toFixed(1);

/** `ROWS=Quantiles` runs only the cases whose name matches that pattern. */
export const chosenRows = <Case extends { name: string }>(cases: Case[]): Case[] =>
  cases.filter(({ name }) => new RegExp(process.env.ROWS ?? '', 'i').test(name));

/** Starts a line that bench/main.ts takes out of a section's output, for its last table. */
export const HEADLINE = 'Headline: ';

/** Names one of a section's main figures, as in `headline('`fit` of 1 GB', '0.8 s, 77 MB', '2.8× NumPy')`. */
export function headline(work: string, result: string, beside = ''): void {
  console.log(HEADLINE + JSON.stringify({ Work: work, Result: result, 'Beside a peer': beside }));
}

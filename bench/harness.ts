/** Runs the contenders in turn, round after round, and gives each one's median time for a call in ms. */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 9, warmUps = 2 } = {},
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const times = names.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [place, name] of names.entries()) {
      const started = performance.now();
      await contenders[name]();
      if (round >= 0) times[place].push(performance.now() - started);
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

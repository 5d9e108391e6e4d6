import { readFileSync } from 'node:fs';

export const CREDIT = 'Data: Palmer penguins (CC0), collected by Kristen Gorman and the Palmer Station LTER.';
export const FEATURES = ['Beak Length (mm)', 'Beak Depth (mm)', 'Flipper Length (mm)', 'Body Mass (g)'] as const;
export const SPECIES = ['Adelie', 'Chinstrap', 'Gentoo'];

type Row = Record<(typeof FEATURES)[number], number | null> & { Species: string; Island: string };

export interface Penguins {
  /** A row of measurements for each bird. */
  xs: number[][];
  /** Its species, one-hot. */
  ys: number[][];
}

export const speciesOf = ({ ys }: Penguins): string[] => ys.map((oneHot) => SPECIES[oneHot.indexOf(1)]);

function toPenguins(rows: Row[]): Penguins {
  return {
    xs: rows.map((row) => FEATURES.map((feature) => Number(row[feature]))),
    ys: rows.map((row) => SPECIES.map((species) => Number(species === row.Species))),
  };
}

/** Every fifth bird is held out. The others are also split into a shard for each island. */
export function loadPenguins(): { training: Penguins; shards: Penguins[]; heldOut: Penguins } {
  const file = new URL('../data/penguins.json', import.meta.resolve('vega-datasets'));
  const rows: Row[] = JSON.parse(readFileSync(file, 'utf8'));
  const measured = rows.filter((row) => FEATURES.every((feature) => row[feature] !== null));
  const training = measured.filter((_, index) => index % 5 !== 0);
  const islands = [...new Set(training.map((row) => row.Island))];
  return {
    training: toPenguins(training),
    shards: islands.map((island) => toPenguins(training.filter((row) => row.Island === island))),
    heldOut: toPenguins(measured.filter((_, index) => index % 5 === 0)),
  };
}

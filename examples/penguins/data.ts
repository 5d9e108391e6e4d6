import { readFileSync } from 'node:fs';
import { toFeatures, type RankedNdArray } from 'rxjs-metrics';

export const CREDIT = 'Data: Palmer penguins (CC0), collected by Kristen Gorman and the Palmer Station LTER.';
export const MEASUREMENTS = ['Beak Length (mm)', 'Beak Depth (mm)', 'Flipper Length (mm)', 'Body Mass (g)'] as const;
export const SPECIES = ['Adelie', 'Chinstrap', 'Gentoo'];

export interface Bird extends Record<(typeof MEASUREMENTS)[number], number | null> {
  Species: string;
  Island: string;
  Sex: string | null;
}

export interface Penguins {
  /** A row of features for each bird. */
  xs: RankedNdArray & { readonly featureNames: readonly string[] };
  /** Its species, one-hot. */
  ys: number[][];
}

export const oneHotSpecies = (birds: Bird[]): number[][] =>
  birds.map((bird) => SPECIES.map((species) => Number(species === bird.Species)));

/** What is left with no preprocessing: the numbers, of the birds that have them all. */
export function rawMeasurements(birds: Bird[]): Penguins {
  const measured = birds.filter((bird) => MEASUREMENTS.every((name) => bird[name] !== null));
  return { xs: toFeatures(measured, MEASUREMENTS), ys: oneHotSpecies(measured) };
}

/** Every fifth bird is held out. The others are also split into a shard for each island. */
export function loadPenguins(): { training: Bird[]; shards: Bird[][]; heldOut: Bird[] } {
  const file = new URL('../data/penguins.json', import.meta.resolve('vega-datasets'));
  // The file has a dot for the sex of one bird, where the others that lack it have null.
  const birds: Bird[] = JSON.parse(readFileSync(file, 'utf8'), (_, value) => (value === '.' ? null : value));
  const training = birds.filter((_, index) => index % 5 !== 0);
  const islands = [...new Set(training.map((bird) => bird.Island))];
  return {
    training,
    shards: islands.map((island) => training.filter((bird) => bird.Island === island)),
    heldOut: birds.filter((_, index) => index % 5 === 0),
  };
}

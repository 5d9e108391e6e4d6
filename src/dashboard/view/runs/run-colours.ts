import { compareNames } from '../../../runs/compare-runs.js';
import { COLOURS, DISTINCT_COLOURS } from '../palette.js';

function hashOf(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (Math.imul(hash, 31) + name.charCodeAt(index)) >>> 0;
  return hash;
}

/**
 * A place in the palette for each run. It follows from the name, so it does not depend on the order in which runs come.
 * If that place is taken the run gets the next free one, and a run that had a place `before` keeps it.
 */
export function assignColours(runs: readonly string[], before: ReadonlyMap<string, number>): Map<string, number> {
  const colours = new Map<string, number>();
  const taken = new Set<number>();
  const sorted = [...runs].sort(compareNames);
  for (const run of sorted) {
    const place = before.get(run);
    if (place === undefined || (taken.has(place) && runs.length <= COLOURS)) continue;
    colours.set(run, place);
    taken.add(place);
  }
  for (const run of sorted.filter((name) => !colours.has(name))) {
    if (taken.size === COLOURS) taken.clear();
    const isFree = (place: number): boolean => !taken.has(place);
    const from = (size: number): number[] => Array.from({ length: size }, (_, step) => (hashOf(run) + step) % size);
    const place = from(DISTINCT_COLOURS).find(isFree) ?? from(COLOURS).find(isFree)!;
    colours.set(run, place);
    taken.add(place);
  }
  return colours;
}

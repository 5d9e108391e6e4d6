// A run keeps its colour through reloads and restarts, even if a new run would have a claim to it. A browser may refuse
// to store anything; colours then follow from the names alone.
import { COLOURS } from '../view/palette.js';

const KEY = 'rxjs-metrics colours';
const MOST_STORED = 1000;

/** Each known run's place in the palette, or none if nothing usable is stored. */
export function loadColours(): Map<string, number> {
  try {
    const entries = JSON.parse(localStorage.getItem(KEY) ?? '[]') as [string, number][];
    return new Map(entries.filter(([, place]) => Number.isInteger(place) && place >= 0 && place < COLOURS));
  } catch {
    return new Map();
  }
}

/** Keeps those of the latest runs. */
export function saveColours(colours: ReadonlyMap<string, number>): void {
  try {
    localStorage.setItem(KEY, JSON.stringify([...colours].slice(-MOST_STORED)));
  } catch {
    // See above.
  }
}

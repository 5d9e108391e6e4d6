// What a view that owns its page remembers: its settings after the # of the address, which no server or proxy sees, and
// the colours of runs in local storage. Where a browser stores nothing, colours follow from the names alone.
import { COLOURS } from '../view/palette.js';
import { Settings } from '../view/settings.js';

/** Browsers refuse a page that changes its address too often, as a slider would: Safari at 100 times in 10 s. */
const MOST_WRITES = 20;
const PERIOD_MS = 2500;
const COLOURS_KEY = 'rxjs-metrics colours';
const MOST_COLOURS = 1000;

/** The view that the page's address asks for. */
export const settingsInAddress = (): Settings => new Settings(location.hash.slice(1));

/** Writes at once while it may, so that a link that is copied straight away is right. */
export function addressWriter(): (settings: Settings) => void {
  const times: number[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  return function write(settings) {
    clearTimeout(timer);
    const wait = times.length < MOST_WRITES ? 0 : times[0] + PERIOD_MS - performance.now();
    if (wait > 0) {
      timer = setTimeout(() => write(settings), wait);
      return;
    }
    history.replaceState(null, '', `#${settings}`);
    if (times.push(performance.now()) > MOST_WRITES) times.shift();
  };
}

/** Each known run's place in the palette, or none if nothing usable is stored. */
export function loadColours(): Map<string, number> {
  try {
    const entries = JSON.parse(localStorage.getItem(COLOURS_KEY) ?? '[]') as [string, number][];
    return new Map(entries.filter(([, place]) => Number.isInteger(place) && place >= 0 && place < COLOURS));
  } catch {
    return new Map();
  }
}

/** Keeps those of the latest runs. */
export function saveColours(colours: ReadonlyMap<string, number>): void {
  try {
    localStorage.setItem(COLOURS_KEY, JSON.stringify([...colours].slice(-MOST_COLOURS)));
  } catch {
    // See above.
  }
}

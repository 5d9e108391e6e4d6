// A view that owns its page keeps its settings after the # of the address, which no server or proxy sees.
import { Settings } from '../view/settings.js';

/** Browsers refuse a page that changes its address too often, as a slider would: Safari at 100 times in 10 s. */
const MOST_WRITES = 20;
const PERIOD_MS = 2500;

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

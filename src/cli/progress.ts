const QUIET_MS = 500;
const REDRAW_MS = 100;
const BAR_WIDTH = 24;
const ERASE_LINE = '\r\x1b[K';

let isShown = false;

/**
 * Starts a bar for work on `total` bytes (`undefined` for a pipe), and gives the function to call with the bytes done
 * so far. It shows only where standard error is a terminal, and only once the work has proved long.
 */
export function startProgress(total: number | undefined): (done: number) => void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return () => {};
  const started = performance.now();
  let nextDraw = started + QUIET_MS;
  return (done) => {
    const now = performance.now();
    if (now < nextDraw) return;
    nextDraw = now + REDRAW_MS;
    // A line that wraps could not be erased.
    const line = progressLine(done, total, (now - started) / 1000).slice(0, (process.stderr.columns || 80) - 1);
    process.stderr.write(ERASE_LINE + line);
    isShown = true;
  };
}

/** Takes the bar off the terminal, so that something else can be printed. */
export function eraseProgress(): void {
  if (isShown) process.stderr.write(ERASE_LINE);
  isShown = false;
}

function progressLine(done: number, total: number | undefined, seconds: number): string {
  const speed = `${megabytes(done / seconds)}/s`;
  if (!total || done === 0) return `${megabytes(done)}  ${speed}`;
  const share = Math.min(done / total, 1);
  const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const secondsLeft = Math.ceil((seconds * (1 - share)) / share);
  return `${bar} ${Math.floor(share * 100)}% of ${megabytes(total)}  ${speed}  ${secondsLeft} s left`;
}

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

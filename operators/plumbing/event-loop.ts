import { numberRule, type Rule } from '../../src/core/checks/index.js';
import { LONGEST_TIMER_MS } from '../../src/core/engine/index.js';

export const aDelay: Rule = /* @__PURE__ */ numberRule(
  'from 0 to 2^31 - 1 ms',
  (ms) => ms >= 0 && ms <= LONGEST_TIMER_MS,
);

// About one frame of a 60 Hz screen.
const TURN_INTERVAL_MS = 16;

/**
 * Resolves once the event loop has had a turn. No one call does that everywhere: `setTimeout`, which the packages for
 * this use in a page, waits a second in a hidden tab; messages keep timers from firing in Deno and Bun; and Jest's
 * jsdom has neither them nor `setImmediate`.
 */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') {
      setImmediate(resolve);
    } else if (typeof MessageChannel === 'function') {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        port1.close();
        resolve();
      };
      port2.postMessage(undefined);
    } else {
      setTimeout(resolve);
    }
  });
}

/** Keeps timers and pages alive during a long loop: `if (turns.isDue) await turns.give()`. */
export class Turns {
  private lastTurn = performance.now();

  get isDue(): boolean {
    return performance.now() - this.lastTurn >= TURN_INTERVAL_MS;
  }

  async give(): Promise<void> {
    await nextTurn();
    this.lastTurn = performance.now();
  }
}

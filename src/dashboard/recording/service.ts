import type { ClockRecorder } from './clock-recorder.js';

/** How many of the metrics and statistics that the latest input lacks are kept. A group of a latency has four. */
const MOST_EXPIRED_OF_GROUPS = 128;
/** Keys that are no groups may only be taking turns. */
const MOST_EXPIRED = 1024;
/** Until then, its times would tell little apart. */
const SHORTEST_SPAN_MS = 1000;
/** Between inputs of the same millisecond, so that each has a time of its own. */
const LEAST_GAP_MS = 0.001;

/** A stream with no step. It has one clock, and as it may run for ever, the keys that have left make room. */
export class Service {
  /** Whether its inputs come over time. Those of a list or of a loop that never yields do not, however long they take. */
  isTimed = false;
  private startedAt: number | undefined;
  private isInBurst = false;
  /** With the input that each last came in, the earliest first. */
  private readonly lastSeen = new Map<object, number>();
  private readonly releases = new WeakMap<object, () => void>();
  private time = -Infinity;
  private inputs = 0;
  private present = 0;

  constructor(readonly clock: ClockRecorder) {}

  /** Gives the input's time. */
  beginInput(index: number, now: number): number {
    this.startedAt ??= now;
    if (!this.isTimed && !this.isInBurst) {
      this.isTimed = now - this.startedAt >= SHORTEST_SPAN_MS;
      this.isInBurst = true;
      queueMicrotask(() => (this.isInBurst = false));
    }
    this.inputs += 1;
    this.present = 0;
    this.time = Math.max(now, this.time + LEAST_GAP_MS);
    this.clock.tick(index, undefined, this.time);
    return this.time;
  }

  /** `release` is called when the key has to make room. */
  hold(key: object, release: () => void): void {
    this.releases.set(key, release);
  }

  /** For each key of an input. */
  see(key: object): void {
    this.lastSeen.delete(key);
    this.lastSeen.set(key, this.inputs);
    this.present += 1;
  }

  /** Keys that left together go together, so no group is left in part. */
  endInput(hasGroups: boolean): void {
    const most = this.present + (hasGroups ? MOST_EXPIRED_OF_GROUPS : MOST_EXPIRED);
    let leftAt: number | undefined;
    for (const [key, input] of this.lastSeen) {
      if (this.lastSeen.size <= most && input !== leftAt) return;
      leftAt = input;
      this.lastSeen.delete(key);
      this.releases.get(key)!();
    }
  }
}

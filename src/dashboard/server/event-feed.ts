import type { ServerResponse } from 'node:http';
import { Follower } from '../recording/follow.js';
import type { Recording } from '../recording/recording.js';
import type { Update } from '../recording/updates.js';
import { toWire } from '../recording/wire.js';

const SEND_INTERVAL_MS = 100;
/** The pause after sending, in units of its time, so that thousands of series leave the thread to the training. */
const PAUSE_PER_WORK = 10;
const LONGEST_PAUSE_MS = 2000;

/** One page. Nothing is queued for it: while its socket is full it is passed over, and it later gets the present. */
class Viewer {
  private round: Iterator<Update, void> | undefined;
  private isBehind = false;
  private isEnding = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly follower: Follower,
    private readonly onWork: (ms: number) => void,
    private readonly onBehind: () => void,
  ) {
    // A fast socket drains within the same turn, which would keep the training waiting.
    response.on('drain', () => setImmediate(() => this.proceed()));
  }

  send(): void {
    this.isBehind = this.round !== undefined;
    if (this.isBehind) return;
    this.round = this.follower.changes();
    this.proceed();
  }

  /** Sends what is left, then ends the response. */
  end(): void {
    this.isEnding = true;
    this.send();
  }

  private proceed(): void {
    if (this.round === undefined || this.response.destroyed) return;
    const started = performance.now();
    let next = this.round.next();
    while (!next.done && this.response.write(`data: ${toWire(next.value)}\n\n`)) next = this.round.next();
    this.onWork(performance.now() - started);
    if (!next.done) return;
    this.round = undefined;
    if (!this.isEnding) {
      if (this.isBehind) this.onBehind();
    } else if (this.isBehind) this.send();
    else this.response.end();
  }
}

/** Sends the changes of a recording to pages as server-sent events. */
export class EventFeed {
  private readonly viewers = new Map<Viewer, Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  /** The ms spent on sending since the last pause was set. */
  private work = 0;

  constructor(private readonly recording: Recording) {}

  get size(): number {
    return this.viewers.size;
  }

  add(response: ServerResponse): void {
    const viewer = new Viewer(
      response,
      new Follower(this.recording),
      (ms) => (this.work += ms),
      () => this.notify(),
    );
    const gone = new Promise<void>((resolve) => response.once('close', resolve));
    this.viewers.set(viewer, gone);
    void gone.then(() => this.viewers.delete(viewer));
    viewer.send();
  }

  /** Says that the recording has changed. It costs next to nothing, so it is called for every input. */
  notify(): void {
    if (this.timer !== undefined || this.viewers.size === 0) return;
    const pause = Math.min(Math.max(SEND_INTERVAL_MS, PAUSE_PER_WORK * this.work), LONGEST_PAUSE_MS);
    this.work = 0;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      for (const viewer of this.viewers.keys()) viewer.send();
    }, pause);
  }

  /** Gives every page the last changes, but waits no longer than `patience` ms for one that has stalled. */
  async end(patience: number): Promise<void> {
    clearTimeout(this.timer);
    for (const viewer of this.viewers.keys()) viewer.end();
    const late = new Promise((resolve) => (this.timer = setTimeout(resolve, patience)));
    await Promise.race([late, Promise.all(this.viewers.values())]);
    clearTimeout(this.timer);
  }
}

import type { ServerResponse } from 'node:http';
import { encodeUpdate, type Recording, type Update } from '../../dashboard/index.js';

const SEND_INTERVAL_MS = 100;

const toBase64 = ({ buffer, byteOffset, byteLength }: Float64Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** One page. Nothing is queued for it: while its socket is full it is passed over, and it later gets the present. */
class Viewer {
  private round: Iterator<Update, void> | undefined;
  private isBehind = false;
  private isEnding = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly changes: () => Iterator<Update, void>,
    private readonly onBehind: () => void,
  ) {
    // A fast socket drains within the same turn, which would keep the training waiting.
    response.on('drain', () => setImmediate(() => this.proceed()));
  }

  send(): void {
    this.isBehind = this.round !== undefined;
    if (this.isBehind) return;
    this.round = this.changes();
    this.proceed();
  }

  /** Sends what is left, then ends the response. */
  end(): void {
    this.isEnding = true;
    this.send();
  }

  private proceed(): void {
    if (this.round === undefined || this.response.destroyed) return;
    for (let next = this.round.next(); !next.done; next = this.round.next()) {
      if (!this.response.write(`data: ${encodeUpdate(next.value, toBase64)}\n\n`)) return;
    }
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

  constructor(private readonly recording: Recording) {}

  get size(): number {
    return this.viewers.size;
  }

  add(response: ServerResponse): void {
    const viewer = new Viewer(response, this.recording.follow(), () => this.notify());
    const gone = new Promise<void>((resolve) => response.once('close', resolve));
    this.viewers.set(viewer, gone);
    void gone.then(() => this.viewers.delete(viewer));
    viewer.send();
  }

  /** Says that the recording has changed. It costs next to nothing, so it is called for every input. */
  notify(): void {
    if (this.timer !== undefined || this.viewers.size === 0) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      for (const viewer of this.viewers.keys()) viewer.send();
    }, SEND_INTERVAL_MS);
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

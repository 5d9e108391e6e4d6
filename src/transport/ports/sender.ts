import { describe, isObject, rangeError, typeError, within, withinKey } from '../../core/checks/index.js';
import { isTensor } from '../../core/tensor/index.js';
import { Backlog } from '../../statistics/index.js';
import { toPlaceholder } from '../../core/engine/index.js';
import { holdLifeLock } from './life-lock.js';
import { errorMessage, MARK, type Message, type Port } from './protocol.js';

// About one frame of a 60 Hz screen.
const INTERVAL_MS = 16;
/** A post is followed by a rest this many times as long, so that large snapshots leave time for the work. */
const REST_FACTOR = 20;

// In a browser, shared memory is rarely allowed, and a port to another process would drop the message that holds it.
const canShareMemory = (): boolean => typeof SharedArrayBuffer === 'function' && !('crossOriginIsolated' in globalThis);

/** The end of one stream would end `fromPort`, and lose the rest of another. */
const busyPorts = /* @__PURE__ */ new WeakSet<Port>();

/**
 * Posts one stream. It paces itself by the clock and by shared memory, as a worker in a synchronous loop gets neither
 * timers nor answers. Each message that is still unread doubles the pause.
 */
export class Sender {
  private readonly backlog = new Backlog();
  private readonly cell = canShareMemory() ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  private readonly releaseLock: () => void;
  private serial = 0;
  private postedAt = -Infinity;
  private pause = INTERVAL_MS;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `onFailure` gets the error of a post that a timer made. */
  constructor(
    private readonly port: Port,
    private readonly onFailure: (error: unknown) => void,
  ) {
    if (busyPorts.has(port)) {
      throw rangeError(
        'expected one stream at a time on a port, got a second; merge() streams before postStats, or share() after it',
      );
    }
    busyPorts.add(port);
    this.releaseLock = holdLifeLock((message) => port.postMessage(message));
  }

  offer(given: unknown): void {
    const value = toPlaceholder(given);
    if (this.backlog.hold(value)) return this.postWhenDue();
    within('postStats', () => checkPostable(value));
    this.post([...this.backlog.take(), value]);
  }

  complete(): void {
    this.flush();
    this.end({ [MARK]: 'complete' });
  }

  fail(error: unknown): void {
    try {
      this.flush();
      this.end(errorMessage(error));
    } catch {
      // It holds something that cannot be cloned.
      const { name, message = describe(error) } = Object(error) as Partial<Error>;
      this.end(errorMessage(Object.assign(new Error(String(message)), { name: String(name ?? 'Error') })));
    }
  }

  private end(message: Message): void {
    clearTimeout(this.timer);
    busyPorts.delete(this.port);
    this.port.postMessage(message);
    this.releaseLock();
  }

  private postWhenDue(): void {
    const unread = this.cell ? (this.serial - Atomics.load(this.cell, 0)) | 0 : 0;
    if (performance.now() - this.postedAt >= this.pause * 2 ** unread) this.flush();
    else this.timer ??= setTimeout(() => this.onTimer(), INTERVAL_MS);
  }

  private onTimer(): void {
    this.timer = undefined;
    try {
      this.postWhenDue();
    } catch (error) {
      this.onFailure(error);
    }
  }

  private flush(): void {
    const values = this.backlog.take();
    if (values.length > 0) this.post(values);
  }

  private post(values: unknown[]): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const started = performance.now();
    const receipt = this.cell && { cell: this.cell, serial: ++this.serial };
    this.port.postMessage({ [MARK]: 'next', values, receipt } satisfies Message);
    this.postedAt = performance.now();
    this.pause = Math.max(INTERVAL_MS, REST_FACTOR * (this.postedAt - started));
  }
}

/** Deep enough for a list of gradients among the metrics of an entry. The bound also ends a cycle. */
const DEEPEST = 3;

/**
 * Refuses a tensor that would arrive without its values. A structured clone takes only an object's own fields, and
 * TF.js, ONNX Runtime and stdlib give theirs through a method or a getter.
 */
function checkPostable(value: unknown, depth = 0): void {
  if (isObject(value) && isTensor(value)) {
    if (Object.hasOwn(value, 'data')) return;
    throw typeError(
      `expected a tensor that can be cloned, got ${describe(value)}, which would arrive without its values; ` +
        'put readTensors() first',
    );
  }
  if (depth === DEEPEST) return;
  if (isObject(value)) {
    for (const [key, field] of Object.entries(value)) {
      if (typeof field === 'object') withinKey(key, () => checkPostable(field, depth + 1));
    }
  } else if (Array.isArray(value) && typeof value[0] !== 'number') {
    for (const item of value) checkPostable(item, depth + 1);
  }
}

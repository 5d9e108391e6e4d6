// A hidden tab gets no animation frames, and a timer only once a second. TF.js waits for both.
import { nextTurn } from '../../operators/plumbing/event-loop.js';

interface Callback {
  nextFrameFunc?: unknown;
  readonly setParams?: unknown;
}

interface Flags {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
}

/** WebGL then polls for its results through messages, which are not held back. */
const POLLING_FLAG = 'USE_SETTIMEOUTCUSTOM';
let runs = 0;
let flagBefore: unknown;

const isInstance = (callback: Callback): boolean => typeof callback.setParams === 'function';

/** Runs `fit` with the user's callbacks waiting for a turn of the event loop, and then puts all back as it was. */
export async function evenIfHidden(given: unknown, fit: (callbacks: object[]) => Promise<unknown>): Promise<unknown> {
  const own = [given ?? []].flat() as Callback[];
  // A `tf.CustomCallback` has bound its waiting to itself, so a wrapper would not do.
  const waiting = own.filter((callback) => isInstance(callback) && callback.nextFrameFunc !== undefined);
  const waits = waiting.map(({ nextFrameFunc }) => nextFrameFunc);
  const callbacks = own.map((callback) =>
    isInstance(callback) || callback.nextFrameFunc
      ? callback
      : (Object.create(callback, { nextFrameFunc: { value: nextTurn } }) as object),
  );
  const flags = 'document' in globalThis ? (globalThis as { _tfengine?: { ENV: Flags } })._tfengine?.ENV : undefined;

  for (const callback of waiting) callback.nextFrameFunc = nextTurn;
  if (runs++ === 0) flagBefore = flags?.get(POLLING_FLAG);
  flags?.set(POLLING_FLAG, true);
  try {
    return await fit(callbacks);
  } finally {
    waiting.forEach((callback, place) => (callback.nextFrameFunc = waits[place]));
    if (--runs === 0) flags?.set(POLLING_FLAG, flagBefore);
  }
}

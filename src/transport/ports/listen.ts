// The events of Node's ports and a browser's, in one form.
import type { Port } from './protocol.js';

type Listener = (event: never) => void;

interface NodePort {
  on(event: string, listener: Listener): unknown;
  once(event: string, listener: Listener): unknown;
  off(event: string, listener: Listener): unknown;
  /** Only a `Worker` has it. It is -1 once the thread has stopped. */
  readonly threadId?: number;
  /** Only a `MessagePort` has it. */
  hasRef?(): boolean;
  ref(): void;
  unref(): void;
}

interface WebPort {
  addEventListener(event: string, listener: Listener): void;
  removeEventListener(event: string, listener: Listener): void;
  start?(): void;
}

const isNodePort = (port: object): port is NodePort => typeof Reflect.get(port, 'on') === 'function';

export const canListenTo = (port: object): boolean => isNodePort(port) || 'addEventListener' in port;

/** The error for a sender that is gone before its stream has ended. */
export const lostSender = (what: string, cause?: unknown): Error =>
  new Error(`fromPort: ${what} before postStats had finished`, cause === undefined ? undefined : { cause });

/** A closed port of Node cannot be made to hold the process. A browser's gives no sign. */
function isClosed(port: NodePort): boolean {
  if (port.hasRef?.() !== false) return false;
  port.ref();
  const isOpen = port.hasRef();
  port.unref();
  return !isOpen;
}

/** Listens until the result is called. `onDeath` comes after every message that was sent. */
export function listen(port: Port, onData: (data: unknown) => void, onDeath: (error: unknown) => void): () => void {
  const onClose = (): void => onDeath(lostSender('the port was closed'));
  if (isNodePort(port)) {
    // A worker's 'error' may overtake its last messages, and 'exit' never does.
    let crash: { error: unknown } | undefined;
    const listeners = Object.entries({
      message: onData,
      error: (error: unknown) => (crash = { error }),
      exit: (code: number) => onDeath(crash ? crash.error : lostSender(`the worker exited with code ${code}`)),
      close: onClose,
    });
    if (port.threadId === -1) onDeath(lostSender('the worker had exited'));
    for (const [event, listener] of listeners) port.on(event, listener);
    if (isClosed(port)) onClose();
    return () => listeners.forEach(([event, listener]) => port.off(event, listener));
  }
  const target = port as unknown as WebPort;
  const listeners = Object.entries({
    message: ({ data }: MessageEvent) => onData(data),
    error: ({ message, error }: ErrorEvent) => {
      // On a worker's `self`, the event is about this side.
      if ((port as unknown) === globalThis) return;
      onDeath(lostSender(message ? `the worker failed (${message})` : 'the worker failed to load', error ?? undefined));
    },
    close: onClose,
  });
  for (const [event, listener] of listeners) target.addEventListener(event, listener);
  target.start?.();
  return () => listeners.forEach(([event, listener]) => target.removeEventListener(event, listener));
}

/**
 * An error that has crossed as a message often goes on to end its thread. Node would throw it again in the parent,
 * which has already dealt with it.
 */
export function expectCrash(port: Port): void {
  if (isNodePort(port) && port.threadId !== undefined) port.once('error', () => {});
}

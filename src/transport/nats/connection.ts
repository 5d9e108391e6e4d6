import { Kvm, type KV, type KvStatus } from '@nats-io/kv';
import { Observable } from 'rxjs';
import { isPromise, typeError } from '../../core/checks/index.js';

/** What `connect` of `@nats-io/transport-node`, or `wsconnect` of `@nats-io/nats-core`, resolves to. */
export type NatsConnection = Extract<ConstructorParameters<typeof Kvm>[0], { isClosed(): boolean }>;

/** The pause before work that met an outage is tried again. */
export const RETRY_MS = 250;

export function checkConnection(connection: unknown): void {
  if (['status', 'closed', 'request'].every((name) => typeof Object(connection)[name] === 'function')) return;
  // The value is never quoted, as an address or options may hold a password.
  const got = isPromise(connection) ? 'a promise; await it' : `a value of type ${typeof connection}`;
  throw typeError(`expected a NATS connection, as connect() resolves to, got ${got}`);
}

/** Emits false when the server is lost and true when it is back. Completes when the connection is closed for good. */
export function onlineChanges(connection: NatsConnection): Observable<boolean> {
  return new Observable((subscriber) => {
    if (connection.isClosed()) return subscriber.complete();
    const statuses = connection.status();
    void (async () => {
      for await (const { type } of statuses) {
        if (type === 'disconnect' || type === 'reconnect') subscriber.next(type === 'reconnect');
      }
    })()
      .catch(() => {})
      .then(() => subscriber.complete());
    // The client's iterator has `stop`, though its type does not say so; `return` would wait for the next status.
    return () => (statuses as { stop?(): void }).stop?.();
  });
}

/**
 * The client starts a watch's timer and then subscribes, which throws if the connection has just been closed. That timer
 * would keep the process alive for ever, so such a subscription is given as one that has already ended.
 */
function endingLateSubscriptions(connection: NatsConnection): NatsConnection {
  const subscribeLate = (): object => ({ closed: Promise.resolve(), unsubscribe(): void {} });
  return new Proxy(connection, {
    get(target, name) {
      if (name === 'subscribe' && (target.isClosed() || target.isDraining())) return subscribeLate;
      const member: unknown = Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/** JetStream's codes for what a restart, an election or a race brings about. */
const PASSING_CODES = [
  10004, // incomplete results
  10007, // the cluster is not assigned to this server
  10008, // temporarily unavailable
  10009, // this server does not lead the cluster
  10014, // no such consumer
  10058, // a stream was made twice at once
  10059, // no such stream
  10071, // the key has changed since it was read
  10118, // the stream is offline
  10119, // the consumer is offline
  10158, // the same message is still being stored
  10163, // the key's revision is not known yet
  10164, // as 10071
  10167, // too many requests
];
/** These also have lasting causes, such as a bad setting, so they pass only where the bucket has worked. */
const PASSING_ONCE_OPENED = [
  10005, // no server to place a consumer on
  10023, // insufficient resources, as while too few servers are up
];
const PASSING_NAMES = ['TimeoutError', 'RequestError', 'NoResponders'];

/** Tells a bucket from one of the same name on another server, or from an earlier one. */
export const identityOf = ({ bucket, streamInfo }: KvStatus): string => `${bucket} ${streamInfo.created}`;

/** A bucket that may come and go with its server. */
export class Bucket {
  private wasOpened = false;

  constructor(
    readonly connection: NatsConnection,
    readonly name: string,
  ) {}

  /** Creates the bucket if it is not there, and leaves the settings of one that is. */
  async open(): Promise<KV> {
    const store = await new Kvm(endingLateSubscriptions(this.connection)).create(this.name);
    this.wasOpened = true;
    return store;
  }

  /** Whether trying again may help. */
  isPassing(error: unknown): boolean {
    const { name, code, cause } = Object(error) as { name?: string; code?: number; cause?: Error };
    if (this.connection.isClosed() || cause?.name === 'PermissionViolationError') return false;
    // The client also says this of a bucket that has gone.
    if (name === 'JetStreamNotEnabled') return this.wasOpened;
    if (PASSING_ONCE_OPENED.includes(code!)) return this.wasOpened;
    return PASSING_NAMES.includes(name!) || PASSING_CODES.includes(code!);
  }

  /** The error for a failure that will not pass. */
  failure(call: string, cause: unknown): Error {
    const { name, message } = Object(cause) as Partial<Error>;
    const advice = name === 'JetStreamNotEnabled' ? '; start nats-server with --jetstream' : '';
    return new Error(`${call}: bucket "${this.name}": ${message ?? String(cause)}${advice}`, { cause });
  }
}

import { catchError, connect, defer, EMPTY, finalize, groupBy, map, merge, of, switchMap, type Observable } from 'rxjs';
import { mergeStats } from '../../../operators/merge-stats.js';
import { snapshotsIn } from '../../core/engine/index.js';
import type { Stats } from '../../statistics/index.js';
import { warn } from '../messages.js';

const CONNECT_MS = 5000;

interface Address {
  /** `host:port` */
  readonly server: string;
  readonly bucket: string;
  readonly login: Login;
}

interface Login {
  readonly user?: string;
  readonly pass?: string;
  readonly token?: string;
}

export const isNatsAddress = (argument: string): boolean => /^nats:/i.test(argument);

/** A `%` that starts no escape stands for itself. */
function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Under the names that NATS's own command reads. Other users of a machine can see a command line, but not these. */
function loginInEnvironment(): Login {
  const { NATS_USER: user, NATS_PASSWORD: pass, NATS_TOKEN: token } = process.env;
  if (user && pass && !token) return { user, pass };
  if (!user && !pass) return { token: token || undefined };
  const given = ['NATS_USER', 'NATS_PASSWORD', 'NATS_TOKEN'].filter((name) => process.env[name]);
  throw new Error(`expected NATS_USER with NATS_PASSWORD, or NATS_TOKEN alone, got ${given.join(' and ')}`);
}

function loginOf(secret: string | undefined): Login {
  if (secret === undefined) return loginInEnvironment();
  const [, user, pass] = /^([^:]*):(.*)$/s.exec(secret) ?? [];
  return user === undefined ? { token: unescape(secret) } : { user: unescape(user), pass: unescape(pass) };
}

// `URL` would end a password at a / or #, and take the rest of it for the bucket, which messages name.
function parseAddress(argument: string): Address {
  const match = /^nats:\/\/(?:(.*)@)?([-.\w]+|\[[\da-f:.]+\])(?::(\d{1,5}))?\/([-\w]{1,200})\/?$/is.exec(argument);
  const [, secret, host, port = '4222', bucket] = match ?? [];
  if (!match || Number(port) >= 2 ** 16) {
    throw new Error(
      'expected an address of the form nats://HOST[:PORT]/BUCKET, where BUCKET has only letters, digits, - and _',
    );
  }
  return { server: `${host}:${port}`, bucket, login: loginOf(secret) };
}

/** The clients are optional peers, so only this source loads them. */
async function loadClients(): Promise<
  [typeof import('@nats-io/transport-node'), typeof import('../../transport/nats/watch-stats.js')]
> {
  try {
    return await Promise.all([import('@nats-io/transport-node'), import('../../transport/nats/watch-stats.js')]);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    const advice = 'npm install @nats-io/transport-node @nats-io/kv';
    throw new Error(`watching nats:// needs the NATS clients, which are not installed; run: ${advice}`, { cause });
  }
}

function watchBucket({ server, bucket, login }: Address): Observable<Stats> {
  return defer(async () => {
    const [client, { watchStats }] = await loadClients();
    const options = { servers: server, ...login, timeout: CONNECT_MS, maxReconnectAttempts: -1 };
    const connection = await client.connect(options).catch((cause: Error) => {
      throw new Error(`cannot connect to nats://${server}: ${cause.message || cause.name}`, { cause });
    });
    const onWarning = (message: string): void => warn(`nats://${server}: ${message}`);
    return watchStats(connection, { bucket, onWarning }).pipe(finalize(() => void connection.close()));
  }).pipe(switchMap((stats$) => stats$));
}

/**
 * The total of the bucket that an argument of `watch` names, and each worker as it appears. `isAlone` says that no
 * other argument needs telling apart from it. No name or message holds the credentials.
 */
export function natsSources(
  argument: string,
  isAlone: boolean,
): Observable<{ name: string; stream$: Observable<Stats> }> {
  const address = parseAddress(argument);
  const prefix = isAlone ? '' : `${address.server}/${address.bucket}/`;
  // A failure of the watch is reported once, as that of the list of streams.
  const quiet = (stats$: Observable<Stats>): Observable<Stats> => stats$.pipe(catchError(() => EMPTY));
  return watchBucket(address).pipe(
    connect((stats$) =>
      merge(
        // No key has brackets, so no worker has this name.
        of({ name: `${prefix}(total)`, stream$: quiet(stats$).pipe(mergeStats()) }),
        stats$.pipe(
          groupBy((stats) => snapshotsIn(stats)[0][1].origin),
          map((worker$) => ({ name: `${prefix}${worker$.key}`, stream$: quiet(worker$) })),
        ),
      ),
    ),
  );
}

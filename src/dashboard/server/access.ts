// Who gets in: by the name that a request asks for, and beyond loopback by a token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname } from 'node:os';

const isLoopback = (name: string): boolean =>
  name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));

const HOST = /^(?:\[([^\]]+)\]|([^:]+))(?::\d+)?$/;

/** A host without its port and brackets, in lower case. */
function bareName(host: string): string {
  const match = HOST.exec(host);
  return (match?.[1] ?? match?.[2] ?? host).toLowerCase();
}

/** Whether it is one name or address, perhaps with a port: no URL and no pattern. */
export const isHostName = (host: string): boolean => /^\w[\w.-]*$/.test(bareName(host)) || isIP(bareName(host)) !== 0;

/**
 * Whether a request's Host header names this server, which listens on `host`. Another site can point a name of its own
 * at this machine (DNS rebinding), but not an address. The port is free, as tunnels and containers change it.
 */
export function isOwnHost(header: string | undefined, host: string, allowedHosts: readonly string[] = []): boolean {
  if (header === undefined || !HOST.test(header)) return false;
  const name = bareName(header);
  if (isLoopback(name) || [host, ...allowedHosts].some((own) => bareName(own) === name)) return true;
  const machine = hostname().toLowerCase();
  return !isLoopback(host) && (isIP(name) !== 0 || name === machine || name === `${machine}.local`);
}

/** What every request must bring, if other machines can reach the address that the server is bound to. */
export const tokenFor = (address: string): string | undefined =>
  isLoopback(address) ? undefined : randomBytes(24).toString('hex');

/** A cookie would also go to every other port of the host, so the token is in each address. */
export const queryFor = (token: string | undefined): string => (token === undefined ? '' : `?token=${token}`);

/** In constant time, so that how soon the answer comes tells nothing of the token. Its length is no secret. */
export function isToken(given: string | null, token: string): boolean {
  const [theirs, ours] = [Buffer.from(given ?? ''), Buffer.from(token)];
  return theirs.length === ours.length && timingSafeEqual(theirs, ours);
}

import { isIP } from 'node:net';
import { hostname } from 'node:os';

const isLoopback = (name: string): boolean =>
  name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));

/**
 * Whether a request's Host header names this server, which listens on `host`. Another site can point a name of its own
 * at this machine (DNS rebinding), but not an address. The port is free, as tunnels and containers change it.
 */
export function isOwnHost(header: string | undefined, host: string): boolean {
  const match = /^(?:\[([^\]]+)\]|([^:]+))(?::\d+)?$/.exec(header ?? '');
  if (match === null) return false;
  const name = (match[1] ?? match[2]).toLowerCase();
  if (isLoopback(name) || name === host.toLowerCase()) return true;
  const machine = hostname().toLowerCase();
  return !isLoopback(host) && (isIP(name) !== 0 || name === machine || name === `${machine}.local`);
}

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

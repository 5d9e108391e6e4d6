import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { queryFor, tokenFor } from './access.js';

/** A fixed default lets a page that was left open pick up the next run. */
const USUAL_PORT = 6116;

function explain(cause: NodeJS.ErrnoException, port: number, host: string): Error {
  const reasons: Record<string, string> = {
    EADDRINUSE: `port ${port} of ${host} is in use; choose another port, or 0 for any free one`,
    EACCES: `not allowed to listen on port ${port} of ${host}; choose another port, above 1023`,
    EADDRNOTAVAIL: `${host} is not an address of this machine; choose another host, or leave it out`,
  };
  const reason = reasons[cause.code ?? ''] ?? `cannot listen on port ${port} of ${host}: ${cause.message}`;
  return Object.assign(new Error(`serveDashboard: ${reason}`, { cause }), { code: cause.code });
}

/** Starts to listen, and gives the URL for a browser on this machine, and its token if it needs one. */
export async function listen(
  server: Server,
  port: number | undefined,
  host: string,
): Promise<{ url: string; token: string | undefined }> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
  } catch (error) {
    const cause = error as NodeJS.ErrnoException;
    if (port === undefined && (cause.code === 'EADDRINUSE' || cause.code === 'EACCES')) return listen(server, 0, host);
    throw explain(cause, port ?? USUAL_PORT, host);
  }
  const name = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  const bound = server.address() as AddressInfo;
  const token = tokenFor(bound.address);
  return { url: `http://${isIPv6(name) ? `[${name}]` : name}:${bound.port}/${queryFor(token)}`, token };
}

import { createServer } from 'node:http';
import { aName, checkOptions, isListOfText, numberRule, within, type Rules } from '../../core/checks/index.js';
import {
  checkStreams,
  recordStreams,
  type DashboardStreams,
  someParams,
  type DashboardParams,
} from '../recording/record-streams.js';
import { Recording } from '../recording/recording.js';
import { EventFeed } from './event-feed.js';
import { isHostName } from './access.js';
import { listen } from './listen.js';
import { respond } from './respond.js';

/** The options of `serveDashboard`. */
export interface ServeDashboardOptions {
  /** 0 takes any free port. By default 6116, or any free port if that is busy. */
  readonly port?: number;
  /** By default `'127.0.0.1'`. On an address other than loopback, every request needs the random token in `url`. */
  readonly host?: string;
  /** The heading and the title of the page. By default `'rxjs-metrics'`. */
  readonly title?: string;
  /** The parameters of each run, by the name of its stream, for the table of runs and for grouping. */
  readonly params?: DashboardParams;
  /** More host names to answer to, such as a proxy's. Each admits that very name, on any port. */
  readonly allowedHosts?: readonly string[];
}

/** A dashboard that is being served. */
export interface DashboardServer {
  /** The address of the page, such as `http://127.0.0.1:6116/`. Beyond loopback it ends in `?token=…`. */
  readonly url: string;
  /** Leaves the streams, gives open pages a second for their last update and frees the port. It may be called again. */
  close(): Promise<void>;
}

const CLOSE_PATIENCE_MS = 1000;

const rules: Rules<ServeDashboardOptions> = {
  port: /* @__PURE__ */ numberRule(
    'an integer from 0 to 65535',
    (port) => Number.isInteger(port) && port >= 0 && port <= 65_535,
  ),
  host: aName,
  title: aName,
  params: someParams,
  allowedHosts: {
    expected: "a list of host names, such as ['lab.example.com'], with no scheme, path or *",
    hasType: isListOfText,
    inRange: (hosts: string[]) => hosts.every(isHostName),
  },
};

/**
 * Subscribes to the streams at once, and serves the page of `mountDashboard` for them. It stays up, and keeps the
 * process alive, until `close()`. A page that opens late gets the run so far, and a slow one never slows the streams.
 * A subscriber that comes right after the `await` sees the whole run, unless `host` is a name that has to be looked up.
 *
 * A stream's error is shown in the page, and is not thrown. The promise rejects, with the streams left again, for a bad
 * argument or option (`TypeError`, `RangeError`) or a port that cannot be had (with the system's `code`).
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { serveDashboard } from 'rxjs-metrics/node';
 *
 * const dashboard = await serveDashboard({ loss: of(0.9, 0.5, 0.3) }, { port: 0 });
 * console.log((await fetch(dashboard.url)).status); // → 200
 * await dashboard.close();
 * ```
 */
export async function serveDashboard<Name extends string>(
  streams: DashboardStreams<Name>,
  options?: ServeDashboardOptions,
): Promise<DashboardServer> {
  within('serveDashboard', () => {
    checkStreams(streams);
    checkOptions(options, rules);
  });
  const { title, params, ...address } = options ?? {};
  return serveRecording(new Recording({ title, params }), streams, address);
}

/** As `serveDashboard`, into a recording that the caller has made. */
export async function serveRecording(
  recording: Recording,
  streams: DashboardStreams,
  { port, host = '127.0.0.1', allowedHosts = [] }: Pick<ServeDashboardOptions, 'port' | 'host' | 'allowedHosts'>,
): Promise<DashboardServer> {
  const feed = new EventFeed(recording);
  recording.onChange = () => feed.notify();
  const subscription = recordStreams(streams, recording);
  const server = createServer();

  async function shutDown(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    try {
      subscription.unsubscribe();
    } finally {
      await feed.end(CLOSE_PATIENCE_MS);
      server.closeAllConnections();
      await closed;
    }
  }

  try {
    const { url, token } = await listen(server, port, host);
    const site = { recording, feed, host, allowedHosts: [...allowedHosts], token };
    server.on('request', (request, response) => respond(request, response, site));
    let closing: Promise<void> | undefined;
    return { url, close: () => (closing ??= shutDown()) };
  } catch (error) {
    subscription.unsubscribe();
    throw error;
  }
}

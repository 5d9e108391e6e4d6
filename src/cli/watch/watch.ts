import { InvalidArgumentError, type Command } from 'commander';
import { distinctUntilChanged, map, merge, Subject, Subscription, tap, type Observable } from 'rxjs';
import { isHostName } from '../../dashboard/server/access.js';
import { recordingOnDisk } from '../../dashboard/server/disk-slots.js';
import { serveRecording } from '../../dashboard/server/serve-dashboard.js';
import { checkOneStandardInput } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { reportError, warn } from '../messages.js';
import { watchRuns, type NamedStream, type WatchedRun } from './log-sources.js';
import { isNatsAddress, natsSources } from './nats-sources.js';
import { recordRun } from './record-run.js';

interface WatchFlags extends LogFlags {
  readonly port?: number;
  readonly host?: string;
  readonly title?: string;
  readonly allowHost?: string[];
}

export function addWatch(program: Command): void {
  const command = program
    .command('watch')
    .description('follow training logs in a live dashboard')
    .argument('<path...>', 'logs, folders of runs, nats://HOST/BUCKET, or - for standard input')
    .option('--port <number>', 'the port to serve on, or 0 for any (default: 6116 if it is free)', parsePort)
    .option('--host <address>', 'the address to listen on (default: this machine only)')
    .option('--allow-host <name>', "also answer to this host name, such as a proxy's; may be repeated", addHost)
    .option('--title <text>', "the page's title")
    .action(watch);
  addLogFlags(command);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

function addHost(name: string, earlier: readonly string[] = []): string[] {
  if (isHostName(name)) return [...earlier, name];
  throw new InvalidArgumentError('Expected a host name such as lab.example.com, with no scheme, path or *.');
}

function sourcesOf(paths: readonly string[], options: LogFlags): Observable<WatchedRun | NamedStream<object>> {
  const isAlone = paths.length === 1;
  const buckets = paths.filter(isNatsAddress).map((address) => natsSources(address, isAlone));
  const logs = paths.filter((path) => !isNatsAddress(path));
  return merge(watchRuns(logs, { ...options, histograms: true }, isAlone), ...buckets);
}

/** Serves until it is interrupted, or until every source has failed. */
async function watch(paths: string[], { port, host, title, allowHost, ...options }: WatchFlags): Promise<void> {
  checkOneStandardInput(paths);
  const sources$ = sourcesOf([...new Set(paths)], options);
  const recording = recordingOnDisk(title, (message) => warn(`warning: ${message}`));
  const added = new Subject<Record<string, Observable<object>>>();
  const dashboard = await serveRecording(recording, added, { port, host, allowedHosts: allowHost }).catch(
    (cause: Error) => {
      // The user has called no function.
      throw new Error(cause.message.replace(/^serveDashboard: /, ''), { cause });
    },
  );
  process.stdout.write(`${dashboard.url}\n`);

  const subscription = new Subscription();
  const names = new Set<string>();
  const failed = new Set<string>();
  let isComplete = false;
  const stop = (): void => {
    subscription.unsubscribe();
    process.stdin.destroy();
    dashboard.close().catch(reportError);
  };
  const stopIfAllFailed = (): void => {
    if (isComplete && failed.size === names.size) stop();
  };
  const onFailure = (name: string, error: unknown): void => {
    reportError(error);
    failed.add(name);
    queueMicrotask(stopIfAllFailed);
  };
  const onSource = sources$.subscribe({
    next: (source) => {
      const { name } = source;
      names.add(name);
      const stream$ =
        'state$' in source ? recordRun(source, recording.stream(name), options, subscription) : source.stream$;
      added.next({ [name]: stream$.pipe(tap({ error: (error: unknown) => onFailure(name, error) })) });
      if (!('state$' in source)) return;
      const error$ = source.state$.pipe(
        map(({ error }) => error),
        distinctUntilChanged(),
      );
      subscription.add(error$.subscribe((error) => (error ? onFailure(name, error) : failed.delete(name))));
    },
    error: (error: unknown) => {
      reportError(error);
      queueMicrotask(stop);
    },
    complete: () => {
      isComplete = true;
      queueMicrotask(stopIfAllFailed);
    },
  });
  subscription.add(onSource);
}

import { InvalidArgumentError, type Command } from 'commander';
import { distinctUntilChanged, map, merge, Subject, tap, type Observable } from 'rxjs';
import { serveDashboard } from '../../node/index.js';
import { checkOneStandardInput } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { watchRuns, type NamedStream, type WatchedRun } from './log-sources.js';
import { isNatsAddress, natsSources } from './nats-sources.js';
import { reportError } from '../report.js';

interface WatchFlags extends LogFlags {
  readonly port?: number;
  readonly host?: string;
  readonly title?: string;
}

export function addWatch(program: Command): void {
  const command = program
    .command('watch')
    .description('follow training logs in a live dashboard')
    .argument('<path...>', 'logs, folders of runs, nats://HOST/BUCKET, or - for standard input')
    .option('--port <number>', 'the port to serve on, or 0 for any (default: 6116 if it is free)', parsePort)
    .option('--host <address>', 'the address to listen on (default: this machine only)')
    .option('--title <text>', "the page's title")
    .action(watch);
  addLogFlags(command);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

/** Serves until it is interrupted, or until every source has failed. */
async function watch(paths: string[], { port, host, title, ...options }: WatchFlags): Promise<void> {
  checkOneStandardInput(paths);
  const distinct = [...new Set(paths)];
  const isAlone = distinct.length === 1;
  const logs = distinct.filter((path) => !isNatsAddress(path));
  const sources$: Observable<NamedStream<object> & Partial<Pick<WatchedRun, 'state$'>>> = merge(
    watchRuns(logs, options, isAlone),
    ...distinct.filter(isNatsAddress).map((address) => natsSources(address, isAlone)),
  );
  const added = new Subject<Record<string, Observable<object>>>();
  const dashboard = await serveDashboard(added, { port, host, title }).catch((cause: Error) => {
    // The user has called no function.
    throw new Error(cause.message.replace(/^serveDashboard: /, ''), { cause });
  });
  process.stdout.write(`${dashboard.url}\n`);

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
  const subscription = sources$.subscribe({
    next: ({ name, stream$, state$ }) => {
      names.add(name);
      added.next({ [name]: stream$.pipe(tap({ error: (error: unknown) => onFailure(name, error) })) });
      const error$ = state$?.pipe(
        map(({ error }) => error),
        distinctUntilChanged(),
      );
      error$?.subscribe((error) => (error ? onFailure(name, error) : failed.delete(name)));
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
}

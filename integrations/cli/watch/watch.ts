import { InvalidArgumentError, type Command } from 'commander';
import { merge, Subject, tap, type Observable } from 'rxjs';
import type { TableOptions } from '../../../src/formats/table/index.js';
import { serveDashboard } from '../../node/index.js';
import { checkOneStandardInput } from '../input.js';
import { logSources, type NamedStream } from './log-sources.js';
import { isNatsAddress, natsSources } from './nats-sources.js';
import { reportError } from '../report.js';
import { addTableFlags } from '../table-flags.js';

interface WatchFlags extends TableOptions {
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
  addTableFlags(command);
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
  const sourcesOf = (path: string): Observable<NamedStream<object>> =>
    isNatsAddress(path) ? natsSources(path, isAlone) : logSources(path, options, isAlone);
  const sources$ = merge(...distinct.map(sourcesOf));
  const added = new Subject<Record<string, Observable<object>>>();
  const dashboard = await serveDashboard(added, { port, host, title }).catch((cause: Error) => {
    // The user has called no function.
    throw new Error(cause.message.replace(/^serveDashboard: /, ''), { cause });
  });
  process.stdout.write(`${dashboard.url}\n`);

  const names = new Set<string>();
  let failures = 0;
  let isComplete = false;
  const stop = (): void => {
    subscription.unsubscribe();
    process.stdin.destroy();
    dashboard.close().catch(reportError);
  };
  const stopIfAllFailed = (): void => {
    if (isComplete && failures === names.size) stop();
  };
  const onFailure = (error: unknown): void => {
    reportError(error);
    failures++;
    queueMicrotask(stopIfAllFailed);
  };
  const subscription = sources$.subscribe({
    next: ({ name, stream$ }) => {
      // A file may be named, and be in a named folder too.
      if (names.has(name)) return;
      names.add(name);
      added.next({ [name]: stream$.pipe(tap({ error: onFailure })) });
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

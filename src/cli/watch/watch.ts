import { InvalidArgumentError, Option, type Command } from 'commander';
import { merge, Subject, Subscription, tap, type Observable } from 'rxjs';
import { recordStreams } from '../../dashboard/recording/record-streams.js';
import type { Recording } from '../../dashboard/recording/recording.js';
import { isHostName } from '../../dashboard/server/access.js';
import { recordingOnDisk } from '../../dashboard/server/disk-slots.js';
import { serveRecording } from '../../dashboard/server/serve-dashboard.js';
import { SweepFollower } from '../../runs/disk/follow-runs.js';
import { Sweep } from '../../runs/sweep.js';
import { checkOneStandardInput } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { note, reportError, warn } from '../messages.js';
import { RecordedRun } from '../recorded-run.js';
import { endOnSignals } from './end-on-signals.js';
import { isNatsAddress, natsSources } from './nats-sources.js';
import { isPiped, StandardInput } from './standard-input.js';
import { TerminalView } from './terminal-view.js';

interface WatchFlags extends LogFlags {
  readonly terminal?: boolean;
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
    .addOption(
      new Option('--terminal', 'draw the curves here, and serve no page').conflicts([
        'port',
        'host',
        'allowHost',
        'title',
      ]),
    )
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

/** After `watch -` has failed, as on a taken port or a wrong flag, keeps its trainer from dying of a broken pipe. */
export function outliveTrainer(words: readonly string[]): void {
  if (!words.includes('-') || !isPiped() || process.stdin.readableFlowing) return;
  note("nothing is watched, but the trainer's text is passed on until it ends");
  endOnSignals(new StandardInput());
}

type Streams = Observable<Record<string, Observable<object>>>;

/** Gives the function that ends the serving. */
async function serve(recording: Recording, added: Streams, { port, host, allowHost }: WatchFlags): Promise<() => void> {
  const dashboard = await serveRecording(recording, added, { port, host, allowedHosts: allowHost }).catch(
    (cause: Error) => {
      // The user has called no function.
      throw new Error(cause.message.replace(/^serveDashboard: /, ''), { cause });
    },
  );
  process.stdout.write(`${dashboard.url}\n`);
  return () => void dashboard.close().catch(reportError);
}

/** Serves until it is interrupted, or until every source has failed. */
async function watch(paths: string[], flags: WatchFlags): Promise<void> {
  const { terminal, port, host, title, allowHost, ...options } = flags;
  checkOneStandardInput(paths);
  const isAlone = new Set(paths).size === 1;
  const buckets = [...new Set(paths)].filter(isNatsAddress).map((address) => natsSources(address, isAlone));
  const recording = recordingOnDisk(title, warn);
  const added = new Subject<Record<string, Observable<object>>>();
  const subscription = new Subscription();
  if (!terminal) subscription.add(await serve(recording, added, { port, host, allowHost }));
  const piped = paths.includes('-') ? new StandardInput() : undefined;
  const view = terminal ? new TerminalView(recording, piped) : undefined;
  endOnSignals(piped, () => view?.close());
  if (view) {
    subscription.add(() => view.close());
    subscription.add(recordStreams(added, recording));
    // The charts stay on the screen, so the command can end with the trainer, once its last lines have been read.
    if (isAlone) void piped?.ended.then(() => setImmediate(() => subscription.unsubscribe()));
  }
  function stop(): void {
    // The trainer that writes to us would die with us.
    if (!piped) subscription.unsubscribe();
  }
  const follower = new SweepFollower(
    new Sweep((name) => new RecordedRun(recording.stream(name), options.columns)),
    paths.filter((path) => path !== '-' && !isNatsAddress(path)),
    { ...options, histograms: true, onWarning: warn, piped, isAlone },
    {
      onRun: (run) => run.record.setDetails(run.record.detailsOf(run)),
      onWaiting: (path, isMissing) =>
        note(isMissing ? `${path} is not there yet; waiting for it` : `${path} has no logs yet; waiting for some`),
      onFailure(error, isLast) {
        reportError(error);
        if (isLast && buckets.length === 0) stop();
      },
    },
  );
  subscription.add(() => follower.close());
  subscription.add(
    merge(...buckets).subscribe({
      next: ({ name, stream$ }) => added.next({ [name]: stream$.pipe(tap({ error: reportError })) }),
      error(error: unknown) {
        reportError(error);
        queueMicrotask(stop);
      },
    }),
  );
}

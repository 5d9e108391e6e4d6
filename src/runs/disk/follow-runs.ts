import { Subscription, type Observable } from 'rxjs';
import type { SourceEntry } from '../log-entry.js';
import { LogSource, type LogPlace } from '../log-source.js';
import type { LogOptions } from '../logs/options.js';
import { factsInFolder } from '../logs/params/param-files.js';
import type { RunFacts } from '../logs/run-details.js';
import type { LoggedRun, RunRecord } from '../logged-run.js';
import type { Sweep } from '../sweep.js';
import { DiskFolder, targetOf } from './disk-folder.js';
import { logStream, type LogStreamOptions } from './log-stream.js';
import { lookAgain } from './path-watcher.js';
import { RunFinder } from './run-finder.js';

/** The rest between two searches: this many times as long as the last one took, within these bounds. */
const REST_FACTOR = 10;
const SHORTEST_REST_MS = 200;
const LONGEST_REST_MS = 2000;

/** A log that is no file, such as standard input. */
export interface PipedLog {
  readonly place: LogPlace;
  /** Whether `read` would give it from the top once more. */
  readonly canBeReadAgain: boolean;
  read(options: LogStreamOptions): Observable<SourceEntry>;
}

/** What the follower of a sweep tells of. */
export interface SweepListener<Record extends RunRecord> {
  /** Something of a run beside its entries may have changed. */
  onRun(run: LoggedRun<Record>): void;
  /** A log cannot be read, until it changes. `isLast` says that neither can any other, and that no more can come. */
  onFailure(error: unknown, isLast: boolean): void;
  /** A path is missing, or has no logs yet. */
  onWaiting(path: string, isMissing: boolean): void;
}

/**
 * Keeps a sweep what it would be if its logs were read afresh, as they come, grow, change and go. Whatever cannot be
 * put right by adding entries is put right by reading the run again.
 */
export class SweepFollower<Record extends RunRecord> {
  private readonly finder: RunFinder;
  /** By all that their places say. */
  private readonly sources = new Map<string, LogSource>();
  private readonly following = new Map<LogSource, Subscription>();
  /** One at a time, so that the sittings of a run are read in their order. */
  private readonly waiting = new Set<LogSource>();
  private readonly said = new Set<string>();
  private isReading = false;
  private isClosed = false;
  private timer: NodeJS.Timeout | undefined;
  private searched: Promise<void> = Promise.resolve();
  private rest = 0;

  constructor(
    private readonly sweep: Sweep<Record>,
    paths: readonly string[],
    private readonly options: LogOptions & { readonly piped?: PipedLog; readonly isAlone?: boolean },
    private readonly listener: SweepListener<Record>,
  ) {
    this.finder = new RunFinder(paths, options, () => this.searchSoon(), options.isAlone);
    if (options.piped) this.enqueue([new LogSource(options.piped.place)]);
    this.searchSoon();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    void this.searched.then(() => this.finder.close());
    this.waiting.clear();
    for (const subscription of this.following.values()) subscription.unsubscribe();
  }

  private searchSoon(): void {
    if (this.isClosed) return;
    this.timer ??= setTimeout(() => {
      this.searched = this.searched.then(() => this.search()).catch((error) => this.listener.onFailure(error, true));
    }, this.rest);
  }

  private async search(): Promise<void> {
    const started = performance.now();
    this.timer = undefined;
    const places = await this.finder.find((path, isMissing) => {
      if (this.isNew(`waiting for ${path}`)) this.listener.onWaiting(path, isMissing);
    });
    this.rest = Math.min(Math.max(SHORTEST_REST_MS, REST_FACTOR * (performance.now() - started)), LONGEST_REST_MS);
    const found = new Map(places.map((place) => [JSON.stringify(place), place]));
    const gone = [...this.sources].flatMap(([key, source]) =>
      !found.has(key) && this.sources.delete(key) ? source : [],
    );
    const others = gone.flatMap((source) => this.withdraw(source));
    for (const source of gone) this.waiting.delete(source);
    const added = [...found].filter(([key]) => !this.sources.has(key));
    for (const [key, place] of added) this.sources.set(key, new LogSource(place));
    this.enqueue([
      ...others.filter((source) => !gone.includes(source)),
      ...added.map(([key]) => this.sources.get(key)!),
    ]);
  }

  private withdraw(source: LogSource): LogSource[] {
    const withdrawn = this.sweep.withdraw(source);
    for (const other of withdrawn) this.following.get(other)?.unsubscribe();
    return withdrawn;
  }

  private enqueue(sources: readonly LogSource[]): void {
    for (const source of sources) this.waiting.add(source);
    void this.readWaiting();
  }

  private async readWaiting(): Promise<void> {
    if (this.isReading) return;
    this.isReading = true;
    for (const source of this.waiting) {
      this.waiting.delete(source);
      if (!this.isClosed) await new Promise<void>((onCaughtUp) => this.follow(source, onCaughtUp));
    }
    this.isReading = false;
  }

  private follow(source: LogSource, onCaughtUp: () => void): void {
    const { path, folder } = source.place;
    const piped = source.place === this.options.piped?.place ? this.options.piped : undefined;
    const isPipe = targetOf(path)?.isFIFO() || targetOf(path)?.isCharacterDevice();
    const reading = this.sweep.read(source);
    const subscription = new Subscription(() => this.following.delete(source));
    let hasLooked = false;
    const settle = (): void => {
      if (subscription.closed) return;
      if (reading.settle() || !(piped?.canBeReadAgain ?? !isPipe))
        this.sweep.runsOf(source).forEach(this.listener.onRun);
      else this.readAgain(source);
    };
    const onLook = (changedAt: number | undefined, failure: Error | undefined): void => {
      if (subscription.closed) return;
      const isNewFailure = failure !== undefined && failure.message !== source.error?.message;
      hasLooked = true;
      source.changedAt = changedAt ?? source.changedAt;
      source.error = failure;
      settle();
      onCaughtUp();
      if (isNewFailure && source.error) this.listener.onFailure(failure, this.haveAllFailed());
    };
    const options: LogStreamOptions = {
      ...this.options,
      ...reading.options,
      follow: true,
      continuousSteps: true,
      onLook,
      onBytes: piped || isPipe ? () => onLook(Date.now(), source.error) : undefined,
      onWarning: (message) => this.warn(message),
    };
    this.following.set(source, subscription);
    subscription.add(onCaughtUp);
    const onFacts = (facts: RunFacts): void => {
      source.beside = facts;
      if (hasLooked) settle();
    };
    if (folder !== undefined) subscription.add(this.factsIn(folder).subscribe(onFacts));
    const entries$ = piped?.read(options) ?? logStream(path, options);
    subscription.add(
      entries$.subscribe({ next: reading.add, error: (error) => onLook(undefined, error), complete: settle }),
    );
    if (piped || isPipe) onCaughtUp();
  }

  /** Before the logs that are waiting, which may be later sittings. */
  private readAgain(source: LogSource): void {
    const queue = [...this.withdraw(source), ...this.waiting];
    this.waiting.clear();
    this.enqueue(queue);
  }

  private haveAllFailed(): boolean {
    return this.finder.isComplete && [...this.sources.values()].every(({ error }) => error);
  }

  /** Files that cannot be read leave the facts as they were, with a warning. */
  private factsIn(folder: string): Observable<RunFacts> {
    return lookAgain((look) => {
      try {
        return look(folder) && factsInFolder(new DiskFolder(folder, look));
      } catch (error) {
        return void this.warn((error as Error).message);
      }
    });
  }

  private warn(message: string): void {
    if (this.isNew(message)) this.options.onWarning?.(message);
  }

  /** A log may be read several times, and what it has to say is said once. */
  private isNew(message: string): boolean {
    return this.said.size < this.said.add(message).size;
  }
}

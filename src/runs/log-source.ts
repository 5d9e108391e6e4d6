import type { SourceEntry } from './log-entry.js';
import { mergeFacts, type RunDetails, type RunFacts } from './logs/run-details.js';
import { isLoss } from './metric-names.js';

/** A file or a folder that `readLog` could read, and what its place says of its run. */
export interface LogPlace {
  readonly path: string;
  /** Its path as the user knows it. */
  readonly label: string;
  /** Logs with the same `home` are of one run, whose name is `runLabel` unless a tracker has another. */
  readonly home: string;
  readonly runLabel: string;
  /** Which of the run's loggers wrote it. Two logs of one logger are sittings, and the later goes on from the earlier. */
  readonly logger: string;
  /** A metric that two loggers have is taken from the one with the lower rank. */
  readonly rank: number;
  /** The folder that holds its files of parameters. Standard input has none. */
  readonly folder?: string;
  /** For entries that have none, as where the logs of training and validation are apart. */
  readonly phase?: string;
  /** Whether the user named it, and did not leave it to be found. */
  readonly isNamed?: boolean;
  /** Whether it is a run only if it has entries, as the runs are otherwise those below it. */
  readonly isOptional?: boolean;
}

/** How a log begins. Lightning's logs have nothing else to show that they are of one run. */
export interface Opening {
  /** Those of the first entry that has an epoch, as validation may count steps of its own before it. */
  readonly step: number;
  readonly epoch: number;
  /** The first value of each loss up to there, as float32. */
  readonly losses: readonly (readonly [name: string, value: number])[];
}

/** What decides which run a part is of, and what that is called. */
export interface Clues extends Pick<RunFacts, 'name' | 'id' | 'isHidden'> {
  readonly opening?: Opening;
}

/** What one log holds of one run. For most logs that is all that they hold. */
export class LogPart {
  hasEntries = false;
  /** Whether its rows name no step. */
  isCounted = false;
  /** In ms since 1970, if its entries have a time. */
  lastTime: number | undefined;
  /** Of the entries that have an epoch. */
  lastStep = NaN;
  longestStride = 0;
  private opening: Opening | undefined;
  private readonly firstLosses = new Map<string, number>();
  private ownFacts: RunFacts = {};

  constructor(
    readonly source: LogSource,
    readonly key: string,
  ) {}

  get facts(): RunFacts & RunDetails {
    const { beside, logged } = this.source;
    return mergeFacts(mergeFacts(beside, logged), this.ownFacts);
  }

  get clues(): Clues {
    const { name, id, isHidden } = this.facts;
    return { name, id, isHidden, opening: this.opening };
  }

  noteFacts(facts: RunFacts): void {
    this.ownFacts = mergeFacts(this.ownFacts, facts);
  }

  noteEntry(entry: SourceEntry): void {
    this.hasEntries = true;
    this.isCounted = entry.isCounted === true;
    this.lastTime = entry.time ?? this.lastTime;
    if (this.source.version !== undefined) this.noteProgress(entry);
  }

  private noteProgress({ step, metrics, epoch = metrics.epoch }: SourceEntry): void {
    for (const name of this.opening ? [] : Object.keys(metrics)) {
      if (!this.firstLosses.has(name)) this.firstLosses.set(name, Math.fround(metrics[name]));
    }
    if (epoch === undefined) return;
    this.opening ??= { step, epoch, losses: [...this.firstLosses].filter(([name]) => isLoss(name)) };
    this.longestStride = Math.max(this.longestStride, Number.isNaN(this.lastStep) ? step + 1 : step - this.lastStep);
    // A test after the training may be logged at step 0.
    if (!(step < this.lastStep)) this.lastStep = step;
  }
}

/** A log, with what has been read of it. */
export class LogSource {
  /** By the key of their run, which is `''` where the log does not say that it holds several. */
  readonly parts = new Map<string, LogPart>();
  /** What the files beside it say, and what it says itself of all its runs. */
  beside: RunFacts = {};
  logged: RunFacts = {};
  /** Why it cannot be read to its end. */
  error: Error | undefined;
  /** In ms since 1970. */
  changedAt: number | undefined;
  /** What an earlier reading has shown, which the first entries alone cannot. */
  readonly learned = { columns: [] as readonly string[], clues: new Map<string, Clues>() };
  /** Where it is one of Lightning's: the folder that holds `version_N`, and N. */
  readonly version: { readonly within: string; readonly number: number } | undefined;

  constructor(readonly place: LogPlace) {
    const [, within, number] = /^(.*?)(?<![^\\/])version_(\d+)[\\/]?$/.exec(place.folder ?? '') ?? [];
    this.version = number === undefined ? undefined : { within, number: Number(number) };
  }

  partOf(key = ''): LogPart {
    if (!this.parts.has(key)) this.parts.set(key, new LogPart(this, key));
    return this.parts.get(key)!;
  }

  /** Forgets all but what was learned. */
  clear(): void {
    this.parts.clear();
    this.logged = {};
    this.error = undefined;
  }
}

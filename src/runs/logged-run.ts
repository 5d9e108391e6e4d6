import { maskParams, maskText } from '../core/checks/index.js';
import type { HistogramLogEntry } from './log-entry.js';
import type { Clues, LogPart, LogPlace, Opening } from './log-source.js';
import { Logger } from './logger.js';
import { mergeFacts, type Params, type RunFacts, type RunStatus } from './logs/run-details.js';

/** What a command keeps of a run's values. It asks `logger` where each one goes. */
export interface RunRecord {
  add(entry: HistogramLogEntry, logger: Logger): void;
  /** The run is no more: it has been deleted, or is about to be read again. */
  drop?(): void;
}

/** `'running'` is the last word of its tracker, which a run that was killed had no time to change. */
export type RunState = RunStatus | 'unknown';

/** One training, however many files, loggers or sittings recorded it. What it gives is fit to be shown to others. */
export class LoggedRun<Record extends RunRecord = RunRecord> {
  /** In reading order, with the clues that they were placed by. */
  readonly parts = new Map<LogPart, Clues>();
  readonly loggers = new Map<string, Logger>();

  constructor(
    readonly name: string,
    readonly record: Record,
  ) {}

  get params(): Params {
    return maskParams(this.facts.params ?? {});
  }

  get goal(): RunFacts['goal'] {
    return this.facts.goal;
  }

  /** That of its last sitting, by any logger that keeps one. */
  get state(): RunState {
    const last = new Map(Array.from(this.parts.keys(), (part) => [part.source.place.logger, part.facts.status]));
    return [...last.values()].find(Boolean) ?? 'unknown';
  }

  get hasEntries(): boolean {
    return [...this.parts.keys()].some(({ hasEntries }) => hasEntries);
  }

  /** Why one of its logs cannot be read to the end. */
  get error(): Error | undefined {
    return [...this.parts.keys()].find(({ source }) => source.error)?.source.error;
  }

  /** What its writer has to tell of it, such as the error that it failed with. */
  get message(): string | undefined {
    const { message } = this.facts;
    return message && maskText(message);
  }

  /** What to say of it if it has no metric. */
  get reason(): string {
    const usual = this.hasEntries ? 'its log has only steps' : 'its log has no values';
    return maskText(this.error?.message ?? this.facts.reason ?? this.facts.message ?? usual);
  }

  /** When its last entry was written, if that says so, and when its logs last changed. In ms since 1970. */
  get times(): { readonly lastEntry: number | undefined; readonly changed: number | undefined } {
    const latest = (timeOf: (part: LogPart) => number | undefined): number | undefined =>
      Math.max(0, ...Array.from(this.parts.keys(), (part) => timeOf(part) ?? 0)) || undefined;
    return {
      lastEntry: latest(({ lastTime }) => lastTime),
      // A file of many runs changes with any of them.
      changed: latest(({ key, lastTime, source }) => (key === '' ? undefined : lastTime) ?? source.changedAt),
    };
  }

  /** The logger that the entries of a log go through, from here on. */
  beginSitting({ logger: name, rank }: LogPlace): Logger {
    const logger = this.loggers.get(name) ?? new Logger(rank);
    this.loggers.set(name, logger);
    logger.beginSitting();
    return logger;
  }

  /** Whether a log of Lightning's is this run's by another logger, or goes on from where this run left off. */
  isContinuedBy(part: LogPart, opening: Opening): boolean {
    const { place, version } = part.source;
    const versions = [...this.parts].filter(([{ source }, clues]) => source.version && clues.opening);
    const sittings = versions.filter(([{ source }]) => source.place.logger === place.logger);
    let follows: boolean;
    if (sittings.length > 0) {
      const [[first, clues], [last]] = [sittings[0], sittings.at(-1)!];
      const { within, number } = last.source.version!;
      const isLater = within === version!.within && number < version!.number;
      follows = isLater && resumes(opening, clues.opening!, last.lastStep, first.longestStride);
    } else {
      follows = versions.some(([, clues]) => isTwin(opening, clues.opening!));
    }
    return follows && haveSameParams(versions[0][0].source.beside, part.source.beside);
  }

  private get facts(): RunFacts {
    return [...this.parts.keys()].reduce<RunFacts>((facts, part) => mergeFacts(facts, part.facts), {});
  }
}

function resumes({ step, epoch }: Opening, itsOpening: Opening, lastStep: number, longestStride: number): boolean {
  // A new run also starts at a later step than another if it only logs less often.
  const isUnderWay = epoch > itsOpening.epoch || (step > lastStep / 2 && step > 3 * longestStride);
  return isUnderWay && step > itsOpening.step && step <= lastStep + 2 * longestStride;
}

function isTwin(one: Opening, other: Opening): boolean {
  const losses = new Map(other.losses);
  return (
    one.step === other.step && one.losses.length > 0 && one.losses.every(([name, value]) => losses.get(name) === value)
  );
}

function haveSameParams({ params: one = {} }: RunFacts, { params: other = {} }: RunFacts): boolean {
  // Its command line keeps the checkpoint to resume from among the parameters.
  return Object.keys({ ...one, ...other }).every((name) => one[name] === other[name] || /ckpt_path|resume/.test(name));
}

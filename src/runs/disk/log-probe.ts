import { createReadStream } from 'node:fs';
import { LogParser } from '../logs/log-parser.js';
import type { LogOptions } from '../logs/options.js';
import { splitOf } from '../metric-names.js';
import { lookOnce, type Look } from './disk-folder.js';

const PROBE_BYTES = 2 ** 20;
/** Logs that need not have a step, such as those of Stable-Baselines3. */
const NAMED_AS_LOG = /(metrics|monitor|progress|history|(?<!(cata|dia|back|change|b))log)s?\.(csv|tsv|jsonl|ndjson)$/i;
const SAYS_WHAT_IT_IS =
  /^(metrics?|results?|progress|history|logs?|loss(es)?|scalars|stats|monitor|out(put)?|stdout|console|nohup)$/i;

/** A file's name without the endings of logs, of which it may have two, as in `.log.json`. */
export const stemOf = (name: string): string => name.replace(/(\.(csv|tsv|jsonl|ndjson|json|log|txt|out|err))+$/i, '');

export const wordsOfStem = (name: string): string[] => stemOf(name).split(/[_. -]/);

/** Whether a file's name tells its run from others, as `seed-1.csv` does and `train_log.csv` does not. */
export const hasRunsName = (name: string): boolean =>
  !wordsOfStem(name).every((word) => SAYS_WHAT_IT_IS.test(word) || splitOf(word));

export const isConsoleFile = (name: string): boolean => /\.(log|txt|out|err)$/i.test(name);

/** Whether a file's name alone makes it a run's log, whatever it holds. */
export const isNamedAsLog = (name: string): boolean =>
  NAMED_AS_LOG.test(name) || (/\.log$|log\.txt$/i.test(name) && !hasRunsName(name));

/** Gives a parser the chunks of a file until `hasEnough`, or a limit. Returns whether the file ended first. */
async function readStart(path: string, parser: LogParser, hasEnough: () => boolean): Promise<boolean> {
  let length = 0;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    parser.push(chunk);
    if (hasEnough() || (length += chunk.length) >= PROBE_BYTES) return false;
  }
  return true;
}

/** Tells from the start of a file what it is. It reads a file again only if that has grown. */
export class LogProbe {
  private readonly logs = new Set<string>();
  /** The size that each other file had when it was found to be no log. */
  private readonly passedOver = new Map<string, number>();

  constructor(
    private readonly options: LogOptions,
    private readonly look: Look,
  ) {}

  /** Whether it is a training log, and not data or a configuration. One that is faulty or has only its header still is. */
  async isLog(path: string, name: string): Promise<boolean> {
    if (this.logs.has(path) || isNamedAsLog(name)) return true;
    if (this.passedOver.get(path) === PROBE_BYTES) return false;
    const size = Math.min(this.look(path)?.size ?? 0, PROBE_BYTES);
    if (this.passedOver.get(path) === size) return false;
    this.passedOver.set(path, size);
    let hasEntries = false;
    const parser = new LogParser(() => (hasEntries = true), { ...this.options, onWarning: undefined });
    let isFaulty = false;
    try {
      const isWhole = await readStart(path, parser, () => hasEntries);
      // A file that is being followed may yet grow into another layout.
      if (isWhole && this.look === lookOnce) parser.end();
      else parser.pause();
    } catch {
      isFaulty = true;
    }
    const isLog = parser.isTrainingLog && (hasEntries || isFaulty || /\.[ct]sv$/i.test(name));
    if (isLog) this.logs.add(path);
    return isLog;
  }

  /** Whether an event file is what `add_hparams` writes: parameters, and results at step 0. */
  async isTrial(path: string): Promise<boolean> {
    const steps = new Set<number>();
    let hasParams = false;
    const parser = new LogParser(({ step }) => steps.add(step), { onFacts: ({ params }) => (hasParams ||= !!params) });
    const goesOn = (): boolean => steps.size > Number(steps.has(0));
    if (this.passedOver.has(path) || !this.look(path)) return false;
    await readStart(path, parser, goesOn).catch(() => steps.add(NaN));
    if (goesOn()) this.passedOver.set(path, PROBE_BYTES);
    return hasParams && !goesOn();
  }
}

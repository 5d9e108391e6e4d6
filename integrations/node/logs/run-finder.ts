import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LogParser, type LogOptions } from '../../../src/logs/index.js';
import { withInput, type Input } from '../files/input.js';
import { isCheckpointFolder, isEventFile, TRAINER_STATE } from './log-files.js';

const PROBE_BYTES = 2 ** 20;
const MAY_BE_LOG = /\.(csv|tsv|jsonl|ndjson|json|log|txt)$/i;
/** Logs that need not have a step, such as those of Stable-Baselines3. */
const NAMED_AS_LOG = /(metrics|monitor|progress|history|log)s?\.(csv|tsv|jsonl|ndjson)$/i;

/** Looks for runs below a folder, again and again. A run is a path that `readLog` can follow. */
export class RunFinder {
  private readonly found = new Set<string>();
  /** The size that each other file had when it was found to be no log. */
  private readonly passedOver = new Map<string, number>();

  constructor(
    private readonly root: string,
    private readonly options: LogOptions,
  ) {}

  /** The runs that no earlier search has given, in the order of their names. */
  async *search(folder = this.root, visited = new Set<string>()): AsyncGenerator<string, void> {
    const entries = await listOnce(folder, visited);
    let hasEvents = false;
    let hasState = false;
    const files: string[] = [];
    const folders: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      const path = join(folder, name);
      if (name.startsWith('.') || name === 'node_modules') continue;
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (kind?.isDirectory()) {
        // Each checkpoint repeats the history of those before it, so together they are one run.
        if (isCheckpointFolder(name)) hasState ||= await stat(join(path, TRAINER_STATE)).then(Boolean, () => false);
        else folders.push(path);
      } else if (kind?.isFile()) {
        if (isEventFile(name)) hasEvents = true;
        else if (name === TRAINER_STATE) hasState = true;
        else if (MAY_BE_LOG.test(name)) files.push(path);
      }
    }
    for (const path of hasEvents || hasState ? [folder, ...files] : files) {
      if (this.found.has(path) || (path !== folder && !(await this.isLog(path).catch(() => false)))) continue;
      this.found.add(path);
      yield path;
    }
    for (const path of folders) yield* this.search(path, visited);
  }

  private async isLog(path: string): Promise<boolean> {
    const size = Math.min((await stat(path)).size, PROBE_BYTES);
    if (this.passedOver.get(path) === size) return false;
    this.passedOver.set(path, size);
    let hasEntries = false;
    const parser = new LogParser(() => (hasEntries = true), { ...this.options, onWarning: undefined });
    const probe = async (input: Input): Promise<void> => {
      for await (const chunk of input.chunks()) {
        parser.push(chunk);
        if (hasEntries || input.position >= PROBE_BYTES) break;
      }
      parser.pause();
    };
    // A faulty log is still a run, so that following it reports the fault.
    const isFaulty = await withInput(path, (input) =>
      probe(input).then(
        () => false,
        () => true,
      ),
    );
    return (hasEntries || isFaulty) && (parser.isTrainingLog || NAMED_AS_LOG.test(path));
  }
}

/** A folder's entries, or none if it is gone, is closed to us, or has been reached before by a link. */
async function listOnce(folder: string, visited: Set<string>): Promise<Dirent[]> {
  try {
    const real = await realpath(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    const entries = await readdir(folder, { withFileTypes: true });
    const { compare } = new Intl.Collator('en', { numeric: true });
    return entries.sort((a, b) => compare(a.name, b.name));
  } catch {
    return [];
  }
}

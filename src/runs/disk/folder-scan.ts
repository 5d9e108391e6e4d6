import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { filesOfRun, isParamFile, isPartOfRun, LogParser, type LogOptions } from '../logs/index.js';
import { DiskFolder, lookOnce, type Look } from './disk-folder.js';
import { readStart } from './file-start.js';

const PROBE_BYTES = 2 ** 20;
const MAY_BE_LOG = /\.(csv|tsv|jsonl|ndjson|json|log|txt|wandb)$/i;
/** Logs that need not have a step, such as those of Stable-Baselines3. */
const NAMED_AS_LOG = /(metrics|monitor|progress|history|log)s?\.(csv|tsv|jsonl|ndjson)$/i;
/** It is taken for a run so that reading it says why it is not read, and what to do. */
const MLFLOW_DATABASE = /^ml(flow|runs).*\.(db|sqlite3?)$/i;

/** A file or a folder below a root. */
export interface SearchPath {
  /** Where to read it. It does not lead through a link, which might be pointed elsewhere. */
  readonly path: string;
  /** The way to it from the root, as the user wrote that. */
  readonly label: string;
}

/** Looks at what is directly in one folder, again and again. */
export class FolderScan {
  private readonly logs = new Set<string>();
  /** The size that each other file had when it was found to be no log. */
  private readonly passedOver = new Map<string, number>();

  /** `realRoot` is the real path of the folder that the search started from. */
  constructor(
    readonly place: SearchPath,
    private readonly realRoot: string,
    private readonly options: LogOptions,
    private readonly look: Look = lookOnce,
  ) {}

  /** The runs in it, each a path that `readLog` can follow, and the folders to look in next. */
  async scan(): Promise<{ runs: SearchPath[]; folders: SearchPath[] }> {
    const folder = new DiskFolder(this.place.path, this.look);
    const runs: SearchPath[] = [];
    const placesOf = (names: readonly string[]): SearchPath[] =>
      names.filter((name) => !isPartOfRun(folder, name)).flatMap((name) => this.placeOf(folder, name) ?? []);
    try {
      if (filesOfRun(folder)) runs.push(this.place);
      runs.push(...placesOf(folder.files.filter((name) => MLFLOW_DATABASE.test(name))));
      for (const file of placesOf(folder.files.filter((name) => MAY_BE_LOG.test(name) && !isParamFile(name)))) {
        if (await this.isLog(file).catch(() => false)) runs.push(file);
      }
      return { runs, folders: placesOf(folder.folders.filter((name) => name !== 'node_modules')) };
    } catch (error) {
      // A folder that is closed to us holds no runs of ours.
      if ((error as NodeJS.ErrnoException).code === undefined) throw error;
      return { runs, folders: [] };
    }
  }

  /** `undefined` for a link to what the search reaches anyway, under its own name. */
  private placeOf(folder: DiskFolder, name: string): SearchPath | undefined {
    const label = join(this.place.label, name);
    const path = join(this.place.path, name);
    if (!folder.isLink(name)) return { path, label };
    const target = realpathSync(path);
    const fromRoot = relative(this.realRoot, target);
    const isReached = !isAbsolute(fromRoot) && !fromRoot.split(sep).some((part) => part.startsWith('.'));
    return isReached ? undefined : { path: target, label };
  }

  private async isLog({ path, label }: SearchPath): Promise<boolean> {
    if (this.logs.has(path)) return true;
    if (this.passedOver.get(path) === PROBE_BYTES) return false;
    const status = this.look(path);
    const size = Math.min(status?.size ?? 0, PROBE_BYTES);
    if (!status || this.passedOver.get(path) === size) return false;
    this.passedOver.set(path, size);
    let hasEntries = false;
    const parser = new LogParser(() => (hasEntries = true), { ...this.options, onWarning: undefined });
    let length = 0;
    let isFaulty = false;
    try {
      const isWhole = await readStart(path, (chunk) => {
        parser.push(chunk);
        return hasEntries || (length += chunk.length) >= PROBE_BYTES ? 'enough' : 'more';
      });
      // A file that is being followed may yet grow into another layout.
      if (isWhole && this.look === lookOnce) parser.end();
      else parser.pause();
    } catch {
      // A faulty log is still a run, so that reading it reports the fault.
      isFaulty = true;
    }
    const isLog = (hasEntries || isFaulty) && (parser.isTrainingLog || NAMED_AS_LOG.test(label));
    if (isLog) this.logs.add(path);
    return isLog;
  }
}

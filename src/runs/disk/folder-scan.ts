import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { LogPlace } from '../log-source.js';
import { filesOfRun, isPartOfRun } from '../logs/formats/index.js';
import type { LogOptions } from '../logs/options.js';
import { isParamFile } from '../logs/params/param-files.js';
import { splitOf } from '../metric-names.js';
import { DiskFolder, identityOf, lookOnce, type Look } from './disk-folder.js';
import { hasRunsName, isConsoleFile, LogProbe, stemOf, wordsOfStem } from './log-probe.js';

const MAY_BE_LOG = /\.(csv|tsv|jsonl|ndjson|json|log|txt|out|err|wandb)$/i;
const JOB_OUTPUT = /^slurm-[\d_]+\.(out|err)$/;
const MLFLOW_DATABASE = /^ml(flow|runs).*\.(db|sqlite3?)$/i;

/** A table has every digit, an event file float32, and console text what was printed. `add_hparams` has no curves. */
const RANKS = { table: 0, folder: 1, console: 2, results: 3 };

/** A file or a folder below a root. */
export interface SearchPath {
  /** Where to read it. It does not lead through a link, which might be pointed elsewhere. */
  readonly path: string;
  /** The way to it from the root, as the user knows that. */
  readonly label: string;
}

type Log = SearchPath & Pick<LogPlace, 'logger' | 'rank' | 'phase' | 'isOptional'>;

/** Where the number is a rank, the files are of one training, in which often only the first process prints. */
const withoutNumbers = (name: string): string =>
  /rank|worker|node|gpu/i.test(name) ? name : name.replace(/\d+/g, '0');

const holdsOnlyEvents = ({ files }: DiskFolder): boolean =>
  files.length > 0 && files.every((name) => name.includes('tfevents'));

/** Looks at what is directly in one folder, again and again, and says which of its logs are of one run. */
export class FolderScan {
  private readonly probe: LogProbe;

  /** `realRoot` is the real path of the folder that the search started from. */
  constructor(
    private readonly place: SearchPath,
    private readonly realRoot: string,
    options: LogOptions,
    private readonly look: Look = lookOnce,
  ) {
    this.probe = new LogProbe(options, look);
  }

  /** The logs in it, run by run, and the folders to look in next. */
  async scan(): Promise<{ logs: LogPlace[]; folders: SearchPath[] }> {
    try {
      const folder = new DiskFolder(this.place.path, this.look);
      const isRun = filesOfRun(folder) !== undefined;
      const subfolders = folder.folders.filter((name) => name !== 'node_modules' && !isPartOfRun(folder, name));
      const below = await this.logsBelow(folder, subfolders, isRun);
      const own = isRun
        ? [{ ...this.place, logger: '', rank: RANKS.folder, isOptional: true }, ...below.logs]
        : below.logs;
      const others = subfolders.filter((name) => !below.names.includes(name));
      return {
        logs: this.group(own, await this.filesIn(folder)),
        folders: others.flatMap((name) => this.placeOf(folder, name) ?? []),
      };
    } catch (error) {
      // A folder that is closed to us holds no runs of ours.
      if ((error as NodeJS.ErrnoException).code === undefined) throw error;
      return { logs: [], folders: [] };
    }
  }

  private async filesIn(folder: DiskFolder): Promise<Log[]> {
    const files: (Log & { isLog: boolean })[] = [];
    for (const name of folder.files) {
      const isStore = MLFLOW_DATABASE.test(name);
      const mayBeLog = isStore || (MAY_BE_LOG.test(name) && !isParamFile(name));
      const file = mayBeLog && !isPartOfRun(folder, name) && this.placeOf(folder, name);
      if (!file) continue;
      const isLog = isStore || (await this.probe.isLog(file.path, name));
      const isConsole = isConsoleFile(name);
      const rank = isConsole ? RANKS.console : RANKS.table;
      files.push({ ...file, logger: name, rank, isOptional: isConsole && isLog, isLog });
    }
    // Beside the log `slurm-1.out`, a `slurm-2.out` with no values is of a run that ended before its first.
    const patterns = new Set(files.filter(({ isLog }) => isLog).map(({ logger }) => withoutNumbers(logger)));
    return files.filter(({ logger }) => patterns.has(withoutNumbers(logger)));
  }

  /** The folders of event files that are a part of this folder's run, and the subfolders that hold them. */
  private async logsBelow(
    folder: DiskFolder,
    names: string[],
    isRun: boolean,
  ): Promise<{ logs: Log[]; names: string[] }> {
    const logOf = (name: string, more?: Partial<Log>): Log => {
      const place = { path: join(this.place.path, name), label: join(this.place.label, name) };
      return { ...place, logger: name, rank: RANKS.folder, ...more };
    };
    const isTrainer = [...folder.files, ...folder.folders].some((name) => /^(trainer_state|checkpoint-\d)/.test(name));
    if (isRun && isTrainer && names.includes('runs')) {
      // Hugging Face makes a folder for each sitting. Their names start with the month's, and their files' with the time.
      const runs = folder.open('runs');
      const startOf = (name: string): string => runs.open(name).files[0];
      const sittings = runs.folders.filter((name) => holdsOnlyEvents(runs.open(name)));
      sittings.sort((a, b) => (startOf(a) < startOf(b) ? -1 : 1));
      return { logs: sittings.map((name) => logOf(join('runs', name), { logger: 'runs' })), names: ['runs'] };
    }
    // Keras writes into `train` and `validation`, and PyTorch's `add_scalars` into the likes of `loss_val`.
    const phaseOf = (name: string): string => (isRun ? name.split('_').at(-1)! : name);
    const splits = names.filter((name) => splitOf(phaseOf(name)) && holdsOnlyEvents(folder.open(name)));
    const phases = isRun || splits.length > 1 ? splits : [];
    const trials: string[] = [];
    for (const name of isRun ? names.filter((other) => holdsOnlyEvents(folder.open(other))) : []) {
      if (await this.probe.isTrial(join(this.place.path, name, folder.open(name).files[0]))) trials.push(name);
    }
    const results = trials.length === 1 ? trials.filter((name) => !phases.includes(name)) : [];
    const logs = [
      ...phases.map((name) => logOf(name, { phase: phaseOf(name) })),
      ...results.map((name) => logOf(name, { rank: RANKS.results })),
    ];
    return { logs, names: [...phases, ...results] };
  }

  /**
   * Files whose names say only what they are, such as `results.csv` and `train.log`, are of the folder's run. Others are
   * of one run where only their endings differ.
   */
  private group(own: readonly Log[], files: readonly Log[]): LogPlace[] {
    const { path: folder, label } = this.place;
    // The output of the only job of a folder is of the run that the job logged there.
    const jobs = new Set(files.flatMap(({ logger }) => (JOB_OUTPUT.test(logger) ? stemOf(logger) : [])));
    const hasOwnLog = own.length > 0 || files.some(({ logger }) => !hasRunsName(logger));
    const namesRun = (name: string): boolean =>
      hasRunsName(name) && !(hasOwnLog && jobs.size === 1 && JOB_OUTPUT.test(name));
    const isOneRun = own.length > 0 || !files.some(({ logger }) => namesRun(logger));
    const runs = new Map([['', [...own]]]);
    for (const file of files) {
      const isOwn = isOneRun && (files.length === 1 || !namesRun(file.logger));
      const stem = isOwn ? '' : stemOf(file.logger);
      const phase =
        isOwn && files.length > 1 ? wordsOfStem(file.logger).find((word) => splitOf(word) === 'held out') : undefined;
      runs.set(stem, [...(runs.get(stem) ?? []), { ...file, phase }]);
    }
    const status = lookOnce(folder);
    return [...runs].flatMap(([stem, logs]) => {
      logs.sort((a, b) => a.rank - b.rank);
      const runLabel = stem === '' && own.length > 0 ? label : logs[0]?.label;
      return logs.map((log) => ({ ...log, folder, runLabel, home: `${status && identityOf(status)} ${stem}` }));
    });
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
}

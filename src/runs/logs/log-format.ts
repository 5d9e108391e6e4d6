import type { SourceEntry } from '../log-entry.js';
import type { EntryBuilder } from './entry-builder.js';
import type { ParserOptions, RunContext } from './options.js';
import type { RunFacts } from './run-details.js';

/** One format of logs. Following, side files and holes at the start of a file are handled for all, outside them. */
export interface LogFormat {
  /** Whether a file that starts with `head` is of this format. `role` is that of its `RunFile`, or else `''`. */
  matches(head: Uint8Array, role: string): boolean;
  open(reading: FileReading): FormatReader;
  /** Whether its files may hold a run's name, parameters or status. */
  readonly holdsFacts?: boolean;
  /** If the folder is one run in this format, its files in reading order. */
  filesOfRun?(folder: Folder): RunFile[] | undefined;
  /** Whether a file or a subfolder is a part of the folder's run, and so is no run of its own. */
  owns?(folder: Folder, name: string): boolean;
  /** What the other files of a folder say of its run, if it is one in this format. It comes before plain files of parameters. */
  factsIn?(folder: Folder): RunFacts | undefined;
}

/** What a format is given to read one file with. */
export interface FileReading {
  /** A step below the last of its metric is a restart, which replaces what it went back over. */
  readonly emit: (entry: SourceEntry) => void;
  readonly warn: (message: string) => void;
  readonly builder: EntryBuilder;
  readonly options: ParserOptions;
  readonly run: RunContext;
  readonly role: string;
}

/** Reads one file, whose bytes it is given in chunks that may end anywhere. */
export interface FormatReader {
  push(bytes: Uint8Array): void;
  /** No more bytes are there for now: emits all that is complete. More may be pushed later. */
  pause?(): void;
  end(): void;
  /** Whether what has been read is a training log, and not data or a configuration. Left out where it always is. */
  readonly isTrainingLog?: boolean;
}

/** One file of a run. A file that takes the place of another has the same `role`. */
export interface RunFile {
  /** Its path from the run's folder, with `/` between the parts. */
  readonly name: string;
  readonly role: string;
}

/** A folder as a format sees it: without hidden files, or those that systems and tools leave beside others. */
export interface Folder {
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** A folder that is not there is empty. */
  open(name: string): Folder;
  /** In ms since 1970, or `undefined` if the file is not there. */
  changedAt(name: string): number | undefined;
  sizeOf(name: string): number | undefined;
  /** `undefined` if the file is not there, or has more than 256 MiB. */
  bytesOf(name: string): Uint8Array | undefined;
  /** What `parse` makes of a small file, or `undefined` if it is not there. An error names the file. */
  read<Result>(name: string, parse: (text: string) => Result): Result | undefined;
}

const DEEPEST_FOLDER = 32;

/** The paths of the files at any depth, for a tracker in whose keys a slash makes folders. */
export function filesBelow(folder: Folder, depth = 0): string[] {
  const subfolders = depth < DEEPEST_FOLDER ? folder.folders : [];
  const below = subfolders.flatMap((name) => filesBelow(folder.open(name), depth + 1).map((key) => `${name}/${key}`));
  return [...folder.files, ...below];
}

/** Rounded to microseconds, so that whole milliseconds come back whole. */
export const toMilliseconds = (seconds: number): number => Math.round(seconds * 1e6) / 1e3;

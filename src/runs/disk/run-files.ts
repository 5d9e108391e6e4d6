import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { filesOfRun } from '../logs/formats/index.js';
import type { ParserOptions } from '../logs/options.js';
import { DiskFolder, type Look } from './disk-folder.js';

/** Damage may come in every line, and nobody reads that many warnings. */
const MOST_WARNINGS = 100;

/** One file of a run. A file that takes the place of another has the same `role`. */
export interface LogFile {
  readonly path: string;
  readonly role: string;
}

/** The files of the run at `path`, in reading order, or `undefined` for a folder that is no run. */
export function filesAt(path: string, status: Stats | undefined, look?: Look): LogFile[] | undefined {
  if (!status?.isDirectory()) return [{ path, role: '' }];
  return filesOfRun(new DiskFolder(path, look))?.map(({ name, role }) => ({ path: join(path, name), role }));
}

/** The same options for one file: each warning is given once, though the file is read again, and names the file. */
export function forFile<Options extends ParserOptions>(options: Options, nameOfFile?: () => string): Options {
  const given = new Set<string>();
  function onWarning(message: string): void {
    if (given.has(message) || given.size > MOST_WARNINGS) return;
    given.add(message);
    const text = given.size > MOST_WARNINGS ? 'further warnings are left out' : message;
    options.onWarning?.(nameOfFile ? `${nameOfFile()}: ${text}` : text);
  }
  return { ...options, onWarning };
}

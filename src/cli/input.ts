import { statSync, type BigIntStats } from 'node:fs';
import { typeError } from '../core/checks/index.js';
import { withinFile } from '../formats/files/file-error.js';
import { withInput, type InputFile } from '../formats/files/input-file.js';
import type { TablePart } from '../formats/tables/rows/index.js';
import { partsOf, wholeFile } from '../node/data/table-parts.js';
import { eraseProgress, startProgress } from './progress.js';

/** How messages name a FILE argument. */
export const inputName = (argument: string): string => (argument === '-' ? 'standard input' : argument);

/** Throws if `-` comes twice, as the second would find standard input empty. */
export function checkOneStandardInput(files: readonly string[]): void {
  if (files.indexOf('-') !== files.lastIndexOf('-')) throw typeError('expected - (standard input) once, got it twice');
}

/** The files of one data set, with a folder's parts in its place. None may come twice, or be the `output`. */
export async function dataParts(paths: readonly string[], output?: string): Promise<TablePart[]> {
  checkOneStandardInput(paths);
  const parts = (await Promise.all(paths.map((path) => (path === '-' ? wholeFile(path) : partsOf(path))))).flat();
  const names = new Map<string | undefined, string>();
  for (const { name } of parts) {
    const identity = fileIdentity(name);
    if (names.has(identity)) {
      throw typeError(`expected each file once, got ${names.get(identity)} again as ${name}, which would count twice`);
    }
    if (identity) names.set(identity, name);
  }
  if (output !== undefined && names.has(fileIdentity(output))) {
    throw typeError(`${output}: expected an output apart from the data, which it would replace; choose another name`);
  }
  return parts;
}

/** Opens a FILE argument, where `-` is standard input, for `read`, closes it afterwards, and names it in any error. */
export function withArgument<Result>(argument: string, read: (input: InputFile) => Promise<Result>): Promise<Result> {
  return withinFile(inputName(argument), () => withInput(argument === '-' ? process.stdin : argument, read));
}

/** Opens each FILE argument in turn, under one progress bar. */
export async function forEachArgument(
  files: readonly string[],
  read: (input: InputFile, file: string) => Promise<void>,
): Promise<void> {
  const showProgress = startProgress(totalBytes(files));
  let done = 0;
  for (const file of files) {
    await withArgument(file, async (input) => {
      await read(input, file);
      showProgress((done += input.size ?? input.position));
    });
  }
  eraseProgress();
}

function statusOf(argument: string): BigIntStats | undefined {
  try {
    return argument === '-' ? undefined : statSync(argument, { bigint: true });
  } catch {
    // Opening it will say what is wrong.
    return undefined;
  }
}

export const isFolder = (argument: string): boolean => statusOf(argument)?.isDirectory() ?? false;

/** The same text for every path to one file; `undefined` for what is no file. */
export function fileIdentity(argument: string): string | undefined {
  const status = statusOf(argument);
  return status?.isFile() ? `${status.dev} ${status.ino}` : undefined;
}

/** `undefined` if one of them is a pipe or a folder. */
export function totalBytes(files: readonly string[]): number | undefined {
  const statuses = files.map(statusOf);
  if (!statuses.every((status) => status?.isFile())) return undefined;
  return statuses.reduce((sum, status) => sum + Number(status!.size), 0);
}

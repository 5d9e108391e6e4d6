import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

export const TRAINER_STATE = 'trainer_state.json';

export const isEventFile = (name: string): boolean => name.includes('tfevents') && !name.endsWith('.profile-empty');

export const isCheckpointFolder = (name: string): boolean => /^checkpoint-\d+$/.test(name);

/** The result of work on a file, or `undefined` if the file is not there. */
export async function ifPresent<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** One file of a run. A file that takes the place of another has the same `role`. */
export interface LogFile {
  readonly path: string;
  readonly role: string;
}

/** The files of the run in a folder, in reading order: its event files, or else its newest trainer state. */
export async function filesOfRun(folder: string): Promise<LogFile[]> {
  const entries = (await ifPresent(readdir(folder, { withFileTypes: true }))) ?? [];
  const events = entries.filter((entry) => isEventFile(entry.name) && !entry.isDirectory()).map(({ name }) => name);
  if (events.length > 0) return events.sort().map((name) => ({ path: join(folder, name), role: name }));

  const checkpoints = entries.filter((entry) => isCheckpointFolder(entry.name) && !entry.isFile());
  const stepOf = (name: string): number => Number(name.slice('checkpoint-'.length));
  const newestFirst = checkpoints.map(({ name }) => name).sort((a, b) => stepOf(b) - stepOf(a));
  const [last, final] = [await firstState(folder, newestFirst), await firstState(folder, ['.'])];
  // The state beside the checkpoints is written at the end of training, so a resumed run leaves it behind.
  const state = last && (!final || last.status.mtimeMs > final.status.mtimeMs) ? last : final;
  return state ? [{ path: state.path, role: TRAINER_STATE }] : [];
}

async function firstState(
  folder: string,
  names: readonly string[],
): Promise<{ path: string; status: Stats } | undefined> {
  for (const name of names) {
    const path = join(folder, name, TRAINER_STATE);
    const status = await ifPresent(stat(path));
    if (status) return { path, status };
  }
  return undefined;
}

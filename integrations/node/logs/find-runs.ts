import { stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import type { LogOptions, RunDetails } from '../../../src/logs/index.js';
import { withinFile } from '../files/file-error.js';
import { RunFinder } from './run-finder.js';

/** A log with its parameters. */
export interface Run extends RunDetails {
  /** The tracker's name for it, or else its path under the folder that was searched. No two runs share one. */
  readonly name: string;
  /** The file or folder to read its entries from. */
  readonly path: string;
}

/** The runs that are at or below `paths`, each once, in the order of their paths. */
export async function findRuns(paths: readonly string[], options: LogOptions): Promise<Run[]> {
  const runs: Run[] = [];
  for (const root of paths) {
    if (!(await withinFile(root, () => stat(root))).isDirectory()) runs.push({ name: root, path: root, params: {} });
    for await (const path of new RunFinder(root, options).search()) {
      runs.push({ name: paths.length > 1 ? path : relative(root, path) || basename(resolve(root)), path, params: {} });
    }
  }
  return runs;
}

import { stat } from 'node:fs/promises';
import { detailsOf, type LogOptions, type RunDetails, type RunFacts } from '../logs/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { identityOf, targetOf } from './disk-folder.js';
import { factsBeside, FactSheet, readLoggedFacts } from './run-facts.js';
import { searchRuns } from './run-finder.js';
import { placeUnder, RunNames, type RunPlace } from './run-names.js';

/** A log with its parameters. */
export interface FoundRun extends RunDetails {
  /** The tracker's name for it, or else its path under the folder that was searched. No two runs share one. */
  readonly name: string;
  /** The file or folder to read its entries from. */
  readonly path: string;
}

/** Reads a run's log, and tells `onFacts` what it says of the run. */
type ReadLog = (path: string, onFacts: (facts: RunFacts) => void) => Promise<void>;

// Whoever reads the entries meets the same damage, and reports it.
const readOnlyFacts: ReadLog = (path, onFacts) => readLoggedFacts(path, onFacts).catch(() => {});

/**
 * The runs that are at or below `paths`, each once, in the order of their paths. A file of parameters that cannot be
 * read is a warning. Some logs hold their parameters, so a caller that wants the entries too saves a pass with `read`.
 */
export async function findRuns(
  paths: readonly string[],
  options: LogOptions,
  read = readOnlyFacts,
): Promise<FoundRun[]> {
  const names = new RunNames();
  const runs: FoundRun[] = [];
  for (const place of await placesOfRuns(paths, options)) {
    const sheet = new FactSheet();
    try {
      sheet.add(factsBeside(place.path));
    } catch (error) {
      options.onWarning?.((error as Error).message);
    }
    if (sheet.facts.isHidden && !paths.includes(place.path)) continue;
    await read(place.path, sheet.add);
    runs.push({ name: names.take(place, sheet.facts.name), path: place.path, ...detailsOf(sheet.facts) });
  }
  return runs;
}

async function placesOfRuns(paths: readonly string[], options: LogOptions): Promise<RunPlace[]> {
  const places = new Map<string, RunPlace>();
  function add(place: RunPlace): void {
    const status = targetOf(place.path);
    if (status && !places.has(identityOf(status))) places.set(identityOf(status), place);
  }
  const roots = new Set(paths);
  for (const root of roots) {
    if (!(await withinFile(root, () => stat(root))).isDirectory()) add({ path: root, pathName: root });
    else for await (const place of searchRuns(root, options)) add(placeUnder(root, place, roots.size === 1));
  }
  return [...places.values()];
}

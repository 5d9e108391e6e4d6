import { basename, relative, resolve } from 'node:path';
import type { SearchPath } from './folder-scan.js';

/** A run that has been found, and what to call it if its tracker has no name for it. */
export interface RunPlace {
  readonly path: string;
  readonly pathName: string;
}

/** `isAlone` says that no other root needs telling apart from this one. */
export function placeUnder(root: string, { path, label }: SearchPath, isAlone: boolean): RunPlace {
  return { path, pathName: isAlone ? relative(root, label) || basename(resolve(root)) : label };
}

/** Gives each run a name that no other has. */
export class RunNames {
  private readonly taken = new Set<string>();

  take({ path, pathName }: RunPlace, trackerName: string | undefined): string {
    // A link that has been pointed at a new run leaves that run the name of its own folder.
    const linked = basename(path) === basename(pathName) ? [] : [basename(resolve(path))];
    const choices = trackerName ? [trackerName, `${trackerName} (${pathName})`] : [pathName, ...linked];
    let name = choices.find((choice) => !this.taken.has(choice));
    for (let count = 2; name === undefined || this.taken.has(name); count++) name = `${choices[0]} (${count})`;
    this.taken.add(name);
    return name;
  }

  release(name: string): void {
    this.taken.delete(name);
  }
}

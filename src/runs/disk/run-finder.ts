import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileError } from '../../formats/files/file-error.js';
import type { LogPlace } from '../log-source.js';
import type { LogOptions } from '../logs/options.js';
import { identityOf, lookOnce, targetOf } from './disk-folder.js';
import { FolderScan, type SearchPath } from './folder-scan.js';
import { PathWatcher } from './path-watcher.js';

interface KnownFolder {
  readonly scan: FolderScan;
  readonly watcher: PathWatcher | undefined;
  /** `undefined` once the folder has changed. */
  found: ReturnType<FolderScan['scan']> | undefined;
}

/** The place of a log that the user has named. It is a run by itself, whatever is beside it. */
export function namedPlace(path: string, label = path): LogPlace {
  const folder = targetOf(path)?.isDirectory() ? path : dirname(path);
  return { path, label, runLabel: label, home: resolve(path), logger: basename(path), rank: 0, folder, isNamed: true };
}

/** Finds the logs at and below some paths. Asked again, it searches only the folders that have changed. */
export class RunFinder {
  private readonly roots: readonly string[];
  private readonly rootWatcher: PathWatcher | undefined;
  private folders = new Map<string, KnownFolder>();
  /** A file that was named is waited for while it is away, as a rotation takes it away. */
  private readonly namedFiles = new Set<string>();

  /**
   * With `onChange`, it watches what it has searched, and a path may be missing. `isAlone` says that no other argument
   * needs telling apart from the only path.
   */
  constructor(
    paths: readonly string[],
    private readonly options: LogOptions,
    private readonly onChange?: () => void,
    private readonly isAlone = new Set(paths).size === 1,
  ) {
    this.roots = [...new Set(paths)];
    this.rootWatcher = onChange && new PathWatcher(onChange);
  }

  /** Whether all the paths are files, so that no more logs can come. */
  get isComplete(): boolean {
    return this.namedFiles.size === this.roots.length;
  }

  /** Each log once, in the order of their paths. `onNothing` is told of each path that has none. */
  async find(onNothing?: (path: string, isMissing: boolean) => void): Promise<LogPlace[]> {
    const reached = new Map<string, KnownFolder>();
    const places = new Map<string, LogPlace>();
    for (const root of this.roots) {
      const found = await this.logsAt(root, reached).catch((error: unknown) => Promise.reject(fileError(error, root)));
      if (!found?.length) onNothing?.(root, !found);
      for (const place of found ?? []) {
        const status = targetOf(place.path);
        const identity = status ? identityOf(status) : place.path;
        if (!places.has(identity)) places.set(identity, place);
      }
    }
    for (const [key, folder] of this.folders) if (reached.get(key) !== folder) folder.watcher?.close();
    this.folders = reached;
    return [...places.values()];
  }

  close(): void {
    this.rootWatcher?.close();
    for (const { watcher } of this.folders.values()) watcher?.close();
  }

  private async logsAt(root: string, reached: Map<string, KnownFolder>): Promise<LogPlace[] | undefined> {
    const status = this.namedFiles.has(root) ? undefined : (this.rootWatcher?.look ?? statSync)(root);
    if (status && !status.isDirectory()) this.namedFiles.add(root);
    if (this.namedFiles.has(root)) return [namedPlace(root)];
    if (!status) return undefined;
    // A root that is a link stands for what it points at now.
    const realRoot = realpathSync(root);
    const path = lstatSync(resolve(root)).isSymbolicLink() ? realRoot : root;
    const visited = new Set<string>();
    const search = async (place: SearchPath): Promise<LogPlace[]> => {
      const folderStatus = targetOf(place.path);
      const identity = folderStatus && identityOf(folderStatus);
      if (identity === undefined || visited.has(identity)) return [];
      visited.add(identity);
      const key = `${identity} ${place.path} ${place.label}`;
      const folder = reached.get(key) ?? this.folders.get(key) ?? this.addFolder(place, realRoot);
      reached.set(key, folder);
      const { logs, folders } = await (folder.found ??= folder.scan.scan());
      const below: LogPlace[][] = [];
      for (const next of folders) below.push(await search(next));
      const hasRunsBelow = below.some(({ length }) => length > 0);
      return [...logs.map((log) => ({ ...log, isOptional: log.isOptional && hasRunsBelow })), ...below.flat()];
    };
    const named = (label: string): string => (label === '.' ? basename(resolve(root)) : label);
    return (await search({ path, label: this.isAlone ? '.' : root })).map((place) => {
      const { label, runLabel } = place;
      return { ...place, label: named(label), runLabel: named(runLabel), isNamed: place.path === path };
    });
  }

  private addFolder(place: SearchPath, realRoot: string): KnownFolder {
    const { onChange, options } = this;
    const noteChange = (): void => {
      folder.found = undefined;
      onChange!();
    };
    const watcher = onChange && new PathWatcher(noteChange);
    const scan = new FolderScan(place, realRoot, options, watcher?.look ?? lookOnce);
    const folder: KnownFolder = { scan, watcher, found: undefined };
    return folder;
  }
}

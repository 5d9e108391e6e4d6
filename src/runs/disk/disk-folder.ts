import { readdirSync, readFileSync, statSync, type Dirent, type Stats } from 'node:fs';
import { join } from 'node:path';
import { formatError } from '../../core/checks/index.js';
import { decodeText } from '../../formats/text/index.js';
import { compareNames } from '../compare-runs.js';
import { fileError } from '../../formats/files/file-error.js';
import type { Folder } from '../logs/log-format.js';

const LARGEST_SMALL_FILE = 2 ** 20;
const LARGEST_WHOLE_FILE = 2 ** 28;
/** What systems, editors and tools that copy or upload leave beside a file, under a name that holds the file's own. */
const SIDE_FILE =
  /^\.|^(Thumbs\.db|desktop\.ini)$|(~|Zone\.Identifier|\.(profile-empty|sagemaker-upload\w+|synced|crdownload|gstmp))$/;
/** A metric or a parameter may end so too, so these count only beside a file with the rest of the name. */
const COPY_ENDING = /\.(bak|tmp|part|lock|md5|sha1|sha256|crc|dvc|gz)$/;

/** Gives the status of a path, or `undefined` if nothing is there. One that follows a run also remembers the path. */
export type Look = (path: string) => Stats | undefined;

/** The `Look` that remembers nothing. */
export const lookOnce: Look = (path) => statSync(path, { throwIfNoEntry: false });

/** The same text for every path to one file or folder, also once it is renamed. A freed number may be used again. */
export const identityOf = ({ dev, ino, birthtimeMs }: Stats): string => `${dev} ${ino} ${birthtimeMs}`;

/** A folder on disk. It is listed once, when first asked. */
export class DiskFolder implements Folder {
  private listing: { files: string[]; folders: string[]; links: Set<string> } | undefined;

  constructor(
    private readonly path: string,
    private readonly look: Look = lookOnce,
  ) {}

  get files(): readonly string[] {
    return this.list().files;
  }

  get folders(): readonly string[] {
    return this.list().folders;
  }

  isLink(name: string): boolean {
    return this.list().links.has(name);
  }

  open(name: string): DiskFolder {
    return new DiskFolder(join(this.path, name), this.look);
  }

  changedAt(name: string): number | undefined {
    return this.look(join(this.path, name))?.mtimeMs;
  }

  sizeOf(name: string): number | undefined {
    return this.look(join(this.path, name))?.size;
  }

  bytesOf(name: string): Uint8Array | undefined {
    const path = join(this.path, name);
    try {
      const status = lookOnce(path) && this.look(path);
      return status?.isFile() && status.size <= LARGEST_WHOLE_FILE ? readFileSync(path) : undefined;
    } catch (error) {
      if (isAbsence(error)) return undefined;
      throw fileError(error, path);
    }
  }

  read<Result>(name: string, parse: (text: string) => Result): Result | undefined {
    const path = join(this.path, name);
    try {
      // Most of these files are not there, and those need no watching: their folder shows when they come.
      const status = lookOnce(path) && this.look(path);
      if (!status?.isFile()) return undefined;
      if (status.size <= LARGEST_SMALL_FILE) return parse(decodeText(readFileSync(path)));
      throw formatError(
        `expected parameters of at most 1 MiB, got ${status.size} bytes; move the file away from the log`,
      );
    } catch (error) {
      if (isAbsence(error)) return undefined;
      throw fileError(error, path);
    }
  }

  private list(): NonNullable<typeof this.listing> {
    if (this.listing) return this.listing;
    const entries = this.entries();
    const names = new Set(entries.map(({ name }) => name));
    const isCopy = (name: string): boolean => COPY_ENDING.test(name) && names.has(name.replace(COPY_ENDING, ''));
    this.listing = { files: [], folders: [], links: new Set() };
    for (const entry of entries.sort((a, b) => compareNames(a.name, b.name))) {
      const { name } = entry;
      if (SIDE_FILE.test(name)) continue;
      if (entry.isSymbolicLink()) this.listing.links.add(name);
      const kind = entry.isSymbolicLink() ? targetOf(join(this.path, name)) : entry;
      if (kind?.isDirectory()) this.listing.folders.push(name);
      else if (kind?.isFile() && !isCopy(name)) this.listing.files.push(name);
    }
    return this.listing;
  }

  private entries(): Dirent[] {
    try {
      return this.look(this.path) ? readdirSync(this.path, { withFileTypes: true }) : [];
    } catch (error) {
      if (isAbsence(error)) return [];
      throw error;
    }
  }
}

/** Whether an error says only that nothing is at the path. */
export const isAbsence = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

/** The status of a path, or `undefined` if it leads nowhere or is closed to us. */
export function targetOf(path: string): Stats | undefined {
  try {
    return lookOnce(path);
  } catch {
    return undefined;
  }
}

// A file is replaced whole or not at all: written aside, synced, and renamed.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { fileError } from './file-error.js';

type NewFile = readonly [path: string, bytes: Uint8Array];

let lastWrite: Promise<unknown> = Promise.resolve();

/**
 * Every file is on disk before the first rename, so a full disk changes none of them. Calls take turns, so of two for
 * one file the later wins. An error names its file.
 */
export function writeAtomically(files: readonly NewFile[]): Promise<void> {
  const write = lastWrite.then(() => writeAll(files));
  lastWrite = write.catch(() => {});
  return write;
}

async function writeAll(files: readonly NewFile[]): Promise<void> {
  const drafts: Draft[] = [];
  let path = '';
  try {
    for (const file of files) {
      const draft = new Draft((path = file[0]));
      drafts.push(draft);
      await promisify(fs.writeFile)(draft.descriptor, file[1]);
      if (draft.isAside) await promisify(fs.fsync)(draft.descriptor);
    }
    drafts.forEach((draft, index) => {
      [path] = files[index];
      draft.commit();
    });
  } catch (error) {
    drafts.forEach((draft) => draft.discard());
    throw fileError(error, path);
  }
}

/** For a caller that cannot count on the event loop. */
export function writeAtomicallySync(path: string, bytes: Uint8Array): void {
  let draft: Draft | undefined;
  try {
    draft = new Draft(path);
    fs.writeFileSync(draft.descriptor, bytes);
    if (draft.isAside) fs.fsyncSync(draft.descriptor);
    draft.commit();
  } catch (error) {
    draft?.discard();
    throw fileError(error, path);
  }
}

/** An open file beside the one that it is to replace. */
class Draft {
  readonly descriptor: number;
  /** False for a device or a pipe, such as /dev/stdout, which must be written to and not replaced. */
  readonly isAside: boolean;
  private readonly target: string;
  private readonly temporary: string;
  private isOpen = true;

  constructor(path: string) {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    this.isAside = old?.isFile() ?? true;
    this.target = this.isAside ? followLinks(path) : path;
    this.temporary = join(dirname(this.target), `.rxjs-metrics-${randomBytes(6).toString('hex')}.tmp`);
    if (!old) fs.mkdirSync(dirname(this.target), { recursive: true });
    this.descriptor = this.isAside ? fs.openSync(this.temporary, 'wx', old?.mode) : fs.openSync(path, 'w');
    // Opening applied the umask to the old permissions.
    if (old && this.isAside) ifPossible(() => fs.fchmodSync(this.descriptor, old.mode));
  }

  commit(): void {
    this.close();
    if (!this.isAside) return;
    renameWhenFree(this.temporary, this.target);
    // This makes the rename outlast a power cut. Windows cannot do it, and the file is whole either way.
    ifPossible(() => syncFolder(dirname(this.target)));
  }

  discard(): void {
    ifPossible(() => this.close());
    ifPossible(() => fs.rmSync(this.temporary));
  }

  private close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    fs.closeSync(this.descriptor);
  }
}

/** Windows refuses to replace a file while a reader or a virus scanner holds it. The pauses add up to about a second. */
function renameWhenFree(from: string, to: string): void {
  for (let pause = 2; ; pause *= 2) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      const isHeld = ['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code!);
      if (!isHeld || pause > 512) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/** The file that a link points to, even if it is yet to be made, so that the link stays a link. */
function followLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function ifPossible(step: () => void): void {
  try {
    step();
  } catch {
    // No step that comes here decides whether the file is whole.
  }
}

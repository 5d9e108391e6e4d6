// The package write-file-atomic is no substitute: it takes a short write for a whole one, so on a full disk it renames
// a cut file over the old one. It would also replace /dev/stdout, and give up on a file that Windows holds.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileError } from './file-error.js';

/**
 * Replaces files whole or not at all: each is written aside and synced before the first is renamed, so a full disk
 * changes none of them. An error names its file.
 */
export function writeAtomically(files: readonly (readonly [path: string, bytes: Uint8Array])[]): void {
  const drafts: { path: string; draft: string; target: string }[] = [];
  try {
    for (const [path, bytes] of files) {
      naming(path, () => {
        const old = fs.statSync(path, { throwIfNoEntry: false });
        // A device or a pipe is written to, and not replaced.
        if (old && !old.isFile()) return fs.writeFileSync(path, bytes);
        const target = followLinks(path);
        const draft = join(dirname(target), `.rxjs-metrics-${randomBytes(6).toString('hex')}.tmp`);
        fs.mkdirSync(dirname(target), { recursive: true });
        drafts.push({ path, draft, target });
        writeSynced(draft, bytes, old?.mode);
      });
    }
    for (const { path, draft, target } of drafts) {
      naming(path, () => renameWhenFree(draft, target));
      // This makes the rename outlast a power cut. Windows cannot do it, and the file is whole either way.
      ifPossible(() => withDescriptor(fs.openSync(dirname(target), 'r'), fs.fsyncSync));
    }
  } catch (error) {
    for (const { draft } of drafts) ifPossible(() => fs.rmSync(draft));
    throw error;
  }
}

function writeSynced(path: string, bytes: Uint8Array, mode: number | undefined): void {
  withDescriptor(fs.openSync(path, 'wx', mode), (descriptor) => {
    // Opening applied the umask to the old permissions.
    if (mode !== undefined) ifPossible(() => fs.fchmodSync(descriptor, mode));
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
  });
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

function withDescriptor(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function naming(path: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    throw fileError(error, path);
  }
}

function ifPossible(step: () => void): void {
  try {
    step();
  } catch {
    // No step that comes here decides whether the file is whole.
  }
}

import { randomBytes } from 'node:crypto';
import { mkdir, open, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { withinFile } from './file-error.js';

/** A finished copy beside the file that it is to replace. */
interface Draft {
  readonly path: string;
  readonly target: string;
  readonly temporary: string;
}

/**
 * Replaces each file whole or not at all: written aside, synced, and renamed. Every copy is on disk before the first
 * rename, so a full disk changes none of them. An error names its file.
 */
export async function writeAtomically(files: readonly (readonly [path: string, bytes: Uint8Array])[]): Promise<void> {
  const drafts: Draft[] = [];
  try {
    for (const [path, bytes] of files) {
      await withinFile(path, async () => {
        const old = await stat(path).catch(unlessMissing);
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced. A folder is refused here too.
        if (old && !old.isFile()) return writeFile(path, bytes);
        const target = await followLinks(path);
        await mkdir(dirname(target), { recursive: true });
        const temporary = join(dirname(target), `.rxjs-metrics-${randomBytes(6).toString('hex')}.tmp`);
        drafts.push({ path, target, temporary });
        return writeAndSync(temporary, bytes, old?.mode);
      });
    }
    for (const { path, target, temporary } of drafts) await withinFile(path, () => rename(temporary, target));
  } catch (error) {
    await Promise.allSettled(drafts.map(({ temporary }) => rm(temporary)));
    throw error;
  }
  for (const folder of new Set(drafts.map(({ target }) => dirname(target)))) await syncFolder(folder);
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** The file that a link points to, even if it is yet to be made, so that the link stays a link. */
async function followLinks(path: string): Promise<string> {
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? path : followLinks(resolve(await realpath(dirname(path)), link));
}

async function writeAndSync(path: string, bytes: Uint8Array, mode: number | undefined): Promise<void> {
  const handle = await open(path, 'wx', mode);
  try {
    // `open` applied the umask. A file system without permissions refuses this, and loses nothing.
    if (mode !== undefined) await handle.chmod(mode).catch(() => {});
    await handle.writeFile(bytes);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes a rename survive a power cut. Windows and some network file systems cannot, and the file is whole without it. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

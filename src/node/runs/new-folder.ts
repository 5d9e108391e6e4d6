import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** In characters, which take up to 4 of the 255 bytes that a name may have. */
const LONGEST_NAME = 60;
/** A dot stays only within a number, so that no name is hidden, leads upwards or ends as a file does. */
const UNSAFE = /[^\p{L}\p{M}\p{N}.,=+_-]|(?<!\d)\.|\.(?!\d)/gu;
/** What looks like a flag, is a device on Windows, or would be taken for a part of another tool's run. */
const RESERVED = /^(-|(con|prn|aux|nul|com\d|lpt\d|node_modules|mlruns|checkpoint|version_\d+)(?![^.-]))/i;

function folderNameOf(name: string): string {
  const safe = Array.from(name).slice(0, LONGEST_NAME).join('').replace(UNSAFE, '_');
  return RESERVED.test(safe) ? `_${safe}` : safe;
}

/** Makes a folder in `parent` that was not there: `NAME`, `NAME-2` and so on, or with no name `run-1`, `run-2`. */
export function makeNewFolder(parent: string, name: string | undefined): string {
  mkdirSync(parent, { recursive: true });
  const stem = name === undefined ? 'run' : folderNameOf(name);
  const numberOf = (other: string): number => Number(/^run-(\d{1,9})$/.exec(other)?.[1] ?? 0);
  const last = name === undefined ? readdirSync(parent).reduce((most, one) => Math.max(most, numberOf(one)), 0) : 0;
  for (let number = last + 1; ; number++) {
    const path = join(parent, number === 1 && name !== undefined ? stem : `${stem}-${number}`);
    try {
      // Of several processes that try at once, the system lets only one succeed.
      mkdirSync(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

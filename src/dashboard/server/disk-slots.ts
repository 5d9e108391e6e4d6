// Finding a step in a log means parsing it from the top, and standard input cannot be read twice at all. So the points
// of logs are copied to a file as they are read, where any range is a few reads away.
import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PAGE_LENGTH, PageRing, type PageSlots } from '../series/index.js';
import { Recording } from '../recording/recording.js';

/** 2 GB. */
const POINTS_ON_DISK = 128_000_000;

/** The file has no name once it is open, so it goes with the process however that ends. */
function diskSlots(onWarning: (message: string) => void): PageSlots {
  const path = join(tmpdir(), `rxjs-metrics-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  const read = new Float64Array(PAGE_LENGTH);
  let hasWarned = false;
  return {
    write(slot, page) {
      try {
        return writeSync(file, page, 0, page.byteLength, slot * page.byteLength) === page.byteLength;
      } catch (error) {
        if (!hasWarned) onWarning(explain(error));
        hasWarned = true;
        return false;
      }
    },
    read(slot) {
      readSync(file, read, 0, read.byteLength, slot * read.byteLength);
      return read;
    },
  };
}

const explain = (error: unknown): string =>
  `cannot keep every point in ${tmpdir()} (${(error as NodeJS.ErrnoException).code}), so old ones are thinned; ` +
  'set TMPDIR to a folder with room';

/** A recording that keeps its points in a temporary file, or in memory if it can make none. */
export function recordingOnDisk(title: string | undefined, onWarning: (message: string) => void): Recording {
  try {
    return new Recording({ title, ring: new PageRing(POINTS_ON_DISK, diskSlots(onWarning)) });
  } catch (error) {
    onWarning(explain(error));
    return new Recording({ title });
  }
}

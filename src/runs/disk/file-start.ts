import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

const CHUNK_BYTES = 2 ** 16;
const LONGEST_TURN_MS = 20;

const chunk = /* @__PURE__ */ new Uint8Array(CHUNK_BYTES);
let turnEnds = 0;

/**
 * Gives `read` the chunks of a file until it says that it has enough, and returns whether the file ended first. A chunk
 * is valid only during the call. Among thousands of small files, reading synchronously is several times as fast, so it
 * does, and lets other work in now and then.
 */
export async function readStart(path: string, read: (chunk: Uint8Array) => 'more' | 'enough'): Promise<boolean> {
  const file = openSync(path, 'r');
  try {
    for (;;) {
      if (performance.now() > turnEnds) {
        await nextTurn();
        turnEnds = performance.now() + LONGEST_TURN_MS;
      }
      const length = readSync(file, chunk);
      if (length === 0) return true;
      if (read(chunk.subarray(0, length)) === 'enough') return false;
    }
  } finally {
    closeSync(file);
  }
}

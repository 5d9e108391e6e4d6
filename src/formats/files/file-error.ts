import { getSystemErrorMap } from 'node:util';
import { locate } from '../../core/checks/index.js';

/**
 * Puts `place` (a file, or a call and a file) before the message of one of our errors or of the system's. Node names
 * no file when a read or a write fails. A system error keeps its `code`, so that callers can test for `ENOENT`.
 */
export function fileError(error: unknown, place: string): unknown {
  const { code, errno, syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  const meaning = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  if (meaning === undefined) return locate(error, place);
  const reason = `${code === 'EISDIR' ? 'expected a file, got a folder' : meaning} (${code})`;
  // One that has been here before keeps the places that it was given.
  const { message, cause } = error as Error;
  const located = message.endsWith(reason)
    ? new Error(`${place}: ${message}`, { cause })
    : new Error(`${place}: ${reason}`, { cause: error });
  return Object.assign(located, { code, errno, syscall, path });
}

/** Runs `work`, and names `place` in its failure as `fileError` does. */
export async function withinFile<Result>(place: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw fileError(error, place);
  }
}

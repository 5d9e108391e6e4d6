import { locate } from '../../core/checks/index.js';

/**
 * Puts `place` (a file, or a call and a file) before the message of one of our errors or of the system's. Node names
 * no file when a read or a write fails. A system error keeps its `code`, so that callers can test for `ENOENT`.
 */
export function fileError(error: unknown, place: string): unknown {
  const { code, errno, syscall, path, message, cause } = (error ?? {}) as NodeJS.ErrnoException;
  if (code === undefined || errno === undefined) return locate(error, place);
  // As in "ENOENT: no such file or directory, open 'x'".
  const meaning = code === 'EISDIR' ? 'expected a file, got a folder' : (/^\w+: ([^,]+)/.exec(message)?.[1] ?? message);
  // One that has been here before keeps the places that it was given.
  const located = message.endsWith(`(${code})`)
    ? new Error(`${place}: ${message}`, { cause })
    : new Error(`${place}: ${meaning} (${code})`, { cause: error });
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

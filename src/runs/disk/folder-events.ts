import { watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';

/** Half of what older systems allow a user, so that other programs still get theirs. */
const MOST_FOLDERS = 4096;

const folders = new Map<string, { readonly watcher: FSWatcher; users: number }>();

/**
 * Asks the system to tell of changes in a folder, and gives the function that ends it. It is only a hint, which polling
 * makes up for. Only Linux is asked: Windows locks a watched folder's parents, and macOS is slow with many.
 * `onEvent` is kept from the first call for a folder.
 */
export function listenToFolder(folder: string, onEvent: (path: string) => void): (() => void) | undefined {
  const listening = folders.get(folder) ?? startListening(folder, onEvent);
  if (!listening) return undefined;
  folders.set(folder, listening);
  listening.users++;
  return () => {
    if (--listening.users > 0) return;
    listening.watcher.close();
    folders.delete(folder);
  };
}

function startListening(
  folder: string,
  onEvent: (path: string) => void,
): { watcher: FSWatcher; users: number } | undefined {
  if (process.platform !== 'linux' || folders.size >= MOST_FOLDERS) return undefined;
  try {
    const watcher = watch(folder, { persistent: false }, (kind, name) => {
      if (kind === 'rename') onEvent(folder);
      if (name) onEvent(join(folder, name));
    });
    return { watcher: watcher.on('error', () => {}), users: 0 };
  } catch {
    return undefined;
  }
}

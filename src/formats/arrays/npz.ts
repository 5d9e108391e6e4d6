import { describe, formatError, listNames, mapFields, withinKey } from '../../core/checks/index.js';
import type { View } from '../../core/tensor/index.js';
import type { ZipEntry } from '../zip/zip-directory.js';
import type { Zip } from '../zip/zip.js';
import { NPY_HEADER_LIMIT, readNpyHeader, wrongNpySize } from './npy-header.js';
import { readNpy, writeNpy } from './npy.js';

const EXTENSION = '.npy';

/** The entries that hold arrays, by the keys that NumPy gives them. */
export function npzEntries(zip: Zip): Map<string, ZipEntry> {
  // The zip tool of macOS adds a shadow of each file.
  const arrays = [...zip.entries.values()].filter(
    ({ name }) => name.endsWith(EXTENSION) && !name.startsWith('__MACOSX/'),
  );
  return new Map(arrays.map((entry) => [entry.name.slice(0, -EXTENSION.length), entry]));
}

/** The entry of `key`, which may be left out where there is only one. `option` is what the caller calls it. */
export function chooseNpzEntry(zip: Zip, key: string | undefined, option: string): [key: string, entry: ZipEntry] {
  const entries = npzEntries(zip);
  if (entries.size === 0) throw formatError(`expected an .npz file with an array, got ${describeZip(zip)}`);
  const chosen = chooseKey([...entries.keys()], key, option);
  return [chosen, entries.get(chosen)!];
}

export function chooseKey(keys: readonly string[], key: string | undefined, option: string): string {
  const chosen = key ?? (keys.length === 1 ? keys[0] : undefined);
  if (chosen === undefined) throw formatError(`expected one array, got ${listNames(keys)}; choose one with ${option}`);
  if (keys.includes(chosen)) return chosen;
  throw formatError(`expected an array named ${describe(chosen)}, got only ${listNames(keys)}`);
}

/** Throws if a key was given for a file that has none. */
export function checkNoKey(key: string | undefined): void {
  if (key !== undefined)
    throw formatError(`expected an .npz file or safetensors for the key ${describe(key)}, got another kind`);
}

export function readNpzEntry(zip: Zip, key: string, entry: ZipEntry): View {
  return withinKey(key, () => {
    const header = readNpyHeader(zip.head(entry, NPY_HEADER_LIMIT));
    if (header.fileSize !== entry.size) throw wrongNpySize(header, entry.size);
    return readNpy(zip.read(entry));
  });
}

/** The zip entries of a record of tensors. */
export function toNpzEntries(tensors: Readonly<Record<string, unknown>>): Record<string, Uint8Array> {
  const files = Object.entries(mapFields(tensors, writeNpy));
  return Object.fromEntries(files.map(([key, bytes]) => [key + EXTENSION, bytes]));
}

/** An account of a zip file that holds no array, for the "got …" of a message. */
export function describeZip({ entries }: Zip): string {
  const names = [...entries.keys()];
  if (names.length === 0) return 'an empty zip file';
  if (entries.has('xl/workbook.xml') || entries.has('content.xml')) return 'a spreadsheet; export it as CSV';
  if (names.some((name) => name.endsWith('/data.pkl'))) return 'a PyTorch file; save its tensors with numpy.savez';
  return `a zip file of ${listNames(names)}`;
}

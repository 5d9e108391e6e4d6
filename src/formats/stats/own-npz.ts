// Our statistics as an .npz file: an array for each statistic, which NumPy opens, and one JSON entry for all else.
import { describe, formatError, isObject, mapFields, rangeError, setField, within } from '../../core/checks/index.js';
import {
  fromStored,
  checkEnvelope,
  envelopeContent,
  ENVELOPE,
  toStored,
  type AnySnapshot,
  type AnyStats,
} from '../../statistics/index.js';
import { fromPlaceholder, snapshotsIn, type SnapshotBase } from '../../core/engine/index.js';
import { isTensor, readTensor, rowMajorView, sizeOf, toFloat64 } from '../../core/tensor/index.js';
import type { ZipEntry } from '../zip/zip-directory.js';
import { writeZip, type Zip } from '../zip/zip.js';
import { decodeText, parseJson } from '../text/index.js';
import { writeNpyStrings } from '../arrays/npy.js';
import { npzEntries, readNpzEntry, toNpzEntries } from '../arrays/npz.js';

export const MANIFEST = 'rxjs-metrics.json';
const LARGEST_MANIFEST = 16 << 20;
/** What an array takes of a zip file's directory, which has the same limit, besides its key. */
const ENTRY_BYTES = 51;

/**
 * What the arrays of each key start with. A zip file's names are UTF-8, which has no lone surrogate, so such a key gets
 * U+FFFD in its place, and a number if that name is taken.
 */
function prefixesOf(keys: readonly (string | undefined)[]): Map<string | undefined, string> {
  const taken = new Set(keys);
  function prefixOf(key: string): string {
    const wellFormed = key.replace(/\p{Surrogate}/gu, '\ufffd');
    let name = wellFormed;
    for (let number = 1; name !== key && taken.has(name); number++) name = `${wellFormed}.${number}`;
    taken.add(name);
    return `${name}/`;
  }
  return new Map(keys.map((key) => [key, key === undefined ? '' : prefixOf(key)]));
}

export function writeOwnNpz(stats: unknown): Uint8Array<ArrayBuffer> {
  const arrays: Record<string, unknown> = {};
  const names: Record<string, Uint8Array> = {};
  const prefixes = prefixesOf(snapshotsIn(stats).map(([key]) => key));
  const content = envelopeContent(stats, (snapshot, key) => {
    const { header, fields } = toStored(snapshot);
    const prefix = prefixes.get(key)!;
    // For NumPy's users only: these follow from the fields and the header.
    arrays[`${prefix}count`] = snapshot.count;
    if (snapshot.featureNames) names[`${prefix}feature_names.npy`] = writeNpyStrings(snapshot.featureNames);
    for (const [name, values] of Object.entries(fields)) {
      arrays[prefix + name] = rowMajorView(values, naturalShape(snapshot, name, values.length, header.shape));
    }
    return { ...header, fields: Object.keys(fields) };
  });
  const manifest = new TextEncoder().encode(JSON.stringify({ ...ENVELOPE, ...content }));
  const entryNames = [...Object.keys(arrays), ...Object.keys(names)];
  const directoryBytes = new TextEncoder().encode(entryNames.join('')).length + ENTRY_BYTES * entryNames.length;
  if (Math.max(manifest.length, directoryBytes) > LARGEST_MANIFEST) {
    throw rangeError(
      'expected at most 16 MiB of keys and names for an .npz file, got more; use JSON, or save the groups in several files',
    );
  }
  return writeZip({ ...toNpzEntries(arrays), ...names, [MANIFEST]: manifest });
}

/** The shape that a stored field has in the snapshot, or else that of the features, or else flat. */
function naturalShape(
  snapshot: SnapshotBase,
  name: string,
  size: number,
  features: readonly number[],
): readonly number[] {
  const field = snapshot[name as keyof SnapshotBase] as unknown;
  const own = typeof field === 'number' || isTensor(field) ? [readTensor(field).shape] : [];
  return [...own, features].find((shape) => sizeOf(shape) === size) ?? [size];
}

export function readOwnNpz(zip: Zip, manifestEntry: ZipEntry): AnyStats {
  const { snapshot, record } = within(MANIFEST, () => readManifest(zip, manifestEntry));
  const entries = npzEntries(zip);
  const prefixes = prefixesOf(isObject(record) ? Object.keys(record) : [undefined]);

  function readSnapshot(header: unknown, key: string | undefined): AnySnapshot {
    const names = isObject(header) ? header.fields : undefined;
    if (!Array.isArray(names)) throw formatError(`expected a snapshot with "fields", got ${describe(header)}`);
    const fields: Record<string, Float64Array> = {};
    for (const name of new Set(names)) {
      const entry = typeof name === 'string' && entries.get(prefixes.get(key) + name);
      if (!entry) throw formatError(`expected the array ${describe(name)} that ${MANIFEST} lists, got none`);
      setField(fields, name, toFloat64(readNpzEntry(zip, name, entry)));
    }
    return fromStored({ header, fields });
  }

  return isObject(record) ? mapFields(record, readSnapshot) : fromPlaceholder(readSnapshot(snapshot, undefined));
}

function readManifest(zip: Zip, entry: ZipEntry): Record<string, unknown> {
  if (entry.size > LARGEST_MANIFEST) throw formatError(`expected at most 16 MiB, got ${entry.size} bytes`);
  return checkEnvelope(parseJson(decodeText(zip.read(entry))));
}

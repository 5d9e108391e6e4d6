// A snapshot, or a record of them, as one frame.
import { describe, formatError, isObject, setField, withinKey } from '../../core/checks/index.js';
import { fromPlaceholder, type KeyedSnapshot } from '../../core/engine/index.js';
import { fromStored, toStored, type AnySnapshot, type AnyStats } from '../../statistics/index.js';
import { mostBytesFor, readBlocks, writeBlocks } from './blocks.js';
import { writeFrame, type Frame } from './frame.js';

export function writeWireStats(snapshots: readonly KeyedSnapshot[]): Uint8Array {
  const arrays: Float64Array[] = [];
  const listings = snapshots.map(([key, snapshot]) => {
    const { header, fields } = withinKey(key, () => toStored(snapshot));
    arrays.push(...Object.values(fields));
    return { key, ...header, fields: Object.entries(fields).map(([name, values]) => [name, values.length]) };
  });
  const room = arrays.reduce((bytes, values) => bytes + mostBytesFor(values.length), 0);
  const writeBody = (body: DataView): number => arrays.reduce((offset, values) => writeBlocks(values, body, offset), 0);
  return writeFrame({ snapshots: listings }, room, writeBody);
}

interface Listing {
  readonly key?: string;
  readonly fields: readonly [name: string, length: number][];
}

const isField = (field: unknown): boolean =>
  Array.isArray(field) && typeof field[0] === 'string' && Number.isSafeInteger(field[1]) && field[1] >= 0;

function isListing(listing: unknown, _index: number, all: unknown[]): listing is Listing {
  if (!isObject(listing) || !Array.isArray(listing.fields) || !listing.fields.every(isField)) return false;
  return typeof listing.key === 'string' || (listing.key === undefined && all.length === 1);
}

export function readWireStats({ header: { snapshots }, body }: Frame): AnyStats {
  if (!Array.isArray(snapshots) || snapshots.length === 0 || !snapshots.every(isListing)) {
    throw formatError(`expected "snapshots" to list snapshots and their fields, got ${describe(snapshots)}`);
  }
  let offset = 0;
  function readSnapshot(listing: Listing): AnySnapshot {
    const fields: Record<string, Float64Array> = {};
    for (const [name, length] of listing.fields) {
      const { values, end } = readBlocks(length, body, offset);
      setField(fields, name, values);
      offset = end;
    }
    return fromStored({ header: listing, fields });
  }
  const entries = snapshots.map((listing) => [listing.key, withinKey(listing.key, () => readSnapshot(listing))]);
  if (offset < body.byteLength) throw formatError(`expected ${offset} bytes of values, got ${body.byteLength}`);
  return snapshots[0].key === undefined ? fromPlaceholder(entries[0][1] as AnySnapshot) : Object.fromEntries(entries);
}

// fflate's own reader needs the whole archive in memory and gives no checksums, so the directory is read here.
// The layout is that of PKWARE's APPNOTE.TXT, section 4.3.
import { formatError } from '../../core/checks/index.js';
import { dataViewOf, hasSignature } from '../binary/bytes.js';

/** Bytes in memory or in a file. `read` is asked only for ranges within `size`. */
export interface ByteRanges {
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

export interface ZipEntry {
  readonly name: string;
  readonly isEncrypted: boolean;
  readonly method: number;
  readonly checksum: number;
  readonly size: number;
  readonly packedSize: number;
  readonly headerOffset: number;
}

const LOCAL_HEADER = 'PK\x03\x04';
const DIRECTORY_ENTRY = 'PK\x01\x02';
const END = 'PK\x05\x06';
const ZIP64_END = 'PK\x06\x06';
const ZIP64_LOCATOR = 'PK\x06\x07';
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const LONGEST_COMMENT = 0xffff;
const IN_ZIP64_FIELD = 0xffffffff;
const LARGEST_DIRECTORY = 16 << 20;

export const isZip = (head: Uint8Array): boolean => hasSignature(head, LOCAL_HEADER) || hasSignature(head, END);

export const damagedZip = (problem: string, options?: ErrorOptions): Error =>
  formatError(`expected a whole zip file, got ${problem}; it is cut off or damaged`, options);

/** The entries by name. Of two with one name the later counts, as in Python. */
export function readZipDirectory(source: ByteRanges): Map<string, ZipEntry> {
  const { offset, size } = findDirectory(source);
  if (size > LARGEST_DIRECTORY) throw formatError(`expected a zip directory of at most 16 MiB, got ${size} bytes`);
  const directory = readRange(source, offset, size);
  const fields = dataViewOf(directory);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const entries = new Map<string, ZipEntry>();
  for (let start = 0; start < size;) {
    const nameStart = start + 46;
    if (nameStart > size || !hasSignature(directory, DIRECTORY_ENTRY, start)) {
      throw damagedZip(`no directory entry at byte ${offset + start}`);
    }
    const nameEnd = nameStart + fields.getUint16(start + 28, true);
    const extraEnd = nameEnd + fields.getUint16(start + 30, true);
    const wideValues = zip64Values(directory.subarray(nameEnd, extraEnd));
    const wide = (field: number): number => {
      const value = fields.getUint32(start + field, true);
      return value === IN_ZIP64_FIELD ? (wideValues.shift() ?? value) : value;
    };
    const name = decoder.decode(directory.subarray(nameStart, nameEnd));
    entries.set(name, {
      name,
      isEncrypted: (fields.getUint16(start + 8, true) & 1) === 1,
      method: fields.getUint16(start + 10, true),
      checksum: fields.getInt32(start + 16, true),
      // In the order of the zip64 field.
      size: wide(24),
      packedSize: wide(20),
      headerOffset: wide(42),
    });
    start = extraEnd + fields.getUint16(start + 32, true);
  }
  return entries;
}

/** Where an entry's packed bytes start. Only lengths are taken from its local header: NumPy and Java put no sizes there. */
export function dataOffset(source: ByteRanges, { headerOffset, packedSize }: ZipEntry): number {
  const header = readRange(source, headerOffset, 30);
  if (!hasSignature(header, LOCAL_HEADER)) throw damagedZip(`no entry at byte ${headerOffset}`);
  const fields = dataViewOf(header);
  const offset = headerOffset + header.length + fields.getUint16(26, true) + fields.getUint16(28, true);
  checkRange(source, offset, packedSize);
  return offset;
}

function findDirectory(source: ByteRanges): { offset: number; size: number } {
  const tailSize = Math.min(source.size, LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
  const tail = source.read(source.size - tailSize, tailSize);
  let end = tail.length - END_BYTES;
  while (end >= 0 && !hasSignature(tail, END, end)) end--;
  if (end < 0) throw damagedZip('one with no directory at its end');

  const fields = dataViewOf(tail);
  if (!hasSignature(tail, ZIP64_LOCATOR, end - LOCATOR_BYTES)) {
    return { size: fields.getUint32(end + 12, true), offset: fields.getUint32(end + 16, true) };
  }
  const record = readRange(source, uint64(fields, end - 12), 56);
  if (!hasSignature(record, ZIP64_END)) throw damagedZip('one with no zip64 end record');
  return { size: uint64(dataViewOf(record), 40), offset: uint64(dataViewOf(record), 48) };
}

function zip64Values(extra: Uint8Array): number[] {
  const fields = dataViewOf(extra);
  const values: number[] = [];
  for (let start = 0, end; start + 4 <= extra.length; start = end) {
    end = Math.min(start + 4 + fields.getUint16(start + 2, true), extra.length);
    if (fields.getUint16(start, true) !== 1) continue;
    for (let offset = start + 4; offset + 8 <= end; offset += 8) values.push(uint64(fields, offset));
  }
  return values;
}

const uint64 = (fields: DataView, offset: number): number => Number(fields.getBigUint64(offset, true));

function checkRange(source: ByteRanges, offset: number, length: number): void {
  if (offset + length > source.size) throw damagedZip(`${source.size} bytes that point to byte ${offset + length}`);
}

function readRange(source: ByteRanges, offset: number, length: number): Uint8Array {
  checkRange(source, offset, length);
  return source.read(offset, length);
}

// An event file is a run of records: a length, its checksum, that many bytes, and their checksum.
import crc32c from 'crc-32/crc32c.js';
import { PbfReader } from 'pbf';
import { formatError } from '../../../core/checks/index.js';
import { dataViewOf } from '../../../formats/binary/bytes.js';
import type { Framing } from '../record-reader.js';

const LENGTH_BYTES = 8;
const CHECKSUM_BYTES = 4;
const RECORD_HEAD_BYTES = LENGTH_BYTES + CHECKSUM_BYTES;
const LONGEST_RECORD = 256 * 2 ** 20;

/** CRC-32C, rotated and shifted as TensorFlow stores it. */
function checksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

const uint32At = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

const LONGEST_COPY = 64;
const copies: Uint8Array[] = [];

/** Valid until the next call. For a few bytes, a copy into an array that is kept is cheaper than a new view. */
function partOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  const length = end - start;
  if (length > LONGEST_COPY) return bytes.subarray(start, end);
  const copy = (copies[length] ??= new Uint8Array(length));
  for (let at = 0; at < length; at++) copy[at] = bytes[start + at];
  return copy;
}

/** Most records have one of a few short lengths, so the checksums of those are kept. */
const shortLengthChecksums = /* @__PURE__ */ new Uint32Array(256);

function lengthChecksum(bytes: Uint8Array, at: number): number {
  const length = uint32At(bytes, at);
  const isShort = length < shortLengthChecksums.length && uint32At(bytes, at + 4) === 0;
  if (isShort && shortLengthChecksums[length] !== 0) return shortLengthChecksums[length];
  const computed = checksum(bytes.subarray(at, at + LENGTH_BYTES));
  if (isShort) shortLengthChecksums[length] = computed;
  return computed;
}

/** Whether a record starts here. The format has no magic number, so this is also how a file is recognised. */
export function startsRecord(bytes: Uint8Array, at: number): boolean {
  return bytes.length >= at + RECORD_HEAD_BYTES && lengthChecksum(bytes, at) === uint32At(bytes, at + LENGTH_BYTES);
}

/** A payload with its length and both checksums. */
export function frameRecord(payload: Uint8Array): Uint8Array {
  const record = new Uint8Array(RECORD_HEAD_BYTES + payload.length + CHECKSUM_BYTES);
  const view = dataViewOf(record);
  view.setUint32(0, payload.length, true);
  view.setUint32(LENGTH_BYTES, checksum(record.subarray(0, LENGTH_BYTES)), true);
  record.set(payload, RECORD_HEAD_BYTES);
  view.setUint32(RECORD_HEAD_BYTES + payload.length, checksum(payload), true);
  return record;
}

/** A reader of the payload of the record from `at` to `end`. Making one is slow, so `former` is used where it can be. */
export function payloadReader(bytes: Uint8Array, at: number, end: number, former?: PbfReader): PbfReader {
  const reader = former?.buf === bytes ? former : new PbfReader(bytes);
  reader.pos = at + RECORD_HEAD_BYTES;
  reader.length = end - CHECKSUM_BYTES;
  return reader;
}

/** The records of an event file, for a `RecordReader`. */
export const eventFraming: Framing = {
  headBytes: RECORD_HEAD_BYTES,
  lengthAt(bytes, at) {
    if (!startsRecord(bytes, at)) return undefined;
    const length = uint32At(bytes, at) + uint32At(bytes, at + 4) * 2 ** 32;
    if (length > LONGEST_RECORD) throw formatError(`expected a record of at most 256 MiB, got one of ${length} bytes`);
    return RECORD_HEAD_BYTES + length + CHECKSUM_BYTES;
  },
  isIntact(bytes, at, end) {
    const payloadEnd = end - CHECKSUM_BYTES;
    return checksum(partOf(bytes, at + RECORD_HEAD_BYTES, payloadEnd)) === uint32At(bytes, payloadEnd);
  },
};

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

/** Whether the bytes from `start` to `end` are followed by their checksum. */
const isChecked = (bytes: Uint8Array, start: number, end: number): boolean =>
  checksum(bytes.subarray(start, end)) === uint32At(bytes, end);

/** Whether a record starts here. The format has no magic number, so this is also how a file is recognised. */
export function startsRecord(bytes: Uint8Array, at: number): boolean {
  return bytes.length >= at + RECORD_HEAD_BYTES && isChecked(bytes, at, at + LENGTH_BYTES);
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

/** A reader of the payload of the record from `at` to `end`. Making one is slow (see `readTag`), so `former` is reused. */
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
  isIntact: (bytes, at, end) => isChecked(bytes, at + RECORD_HEAD_BYTES, end - CHECKSUM_BYTES),
};

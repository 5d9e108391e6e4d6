// An event file is a run of records: a length, its checksum, that many bytes, and their checksum.
import crc32c from 'crc-32/crc32c.js';
import { formatError } from '../../checks/index.js';
import { dataViewOf } from '../../formats/binary/bytes.js';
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

/** Whether a record starts here. The format has no magic number, so this is also how a file is recognised. */
export function startsRecord(bytes: Uint8Array, at: number): boolean {
  if (bytes.length < at + RECORD_HEAD_BYTES) return false;
  const stored = uint32At(bytes, at + LENGTH_BYTES);
  // The first test only makes a long hole quick to pass.
  return (stored !== 0 || uint32At(bytes, at) !== 0) && checksum(bytes.subarray(at, at + LENGTH_BYTES)) === stored;
}

export function frameRecord(payload: Uint8Array): Uint8Array {
  const record = new Uint8Array(RECORD_HEAD_BYTES + payload.length + CHECKSUM_BYTES);
  const view = dataViewOf(record);
  view.setUint32(0, payload.length, true);
  view.setUint32(LENGTH_BYTES, checksum(record.subarray(0, LENGTH_BYTES)), true);
  record.set(payload, RECORD_HEAD_BYTES);
  view.setUint32(RECORD_HEAD_BYTES + payload.length, checksum(payload), true);
  return record;
}

export const payloadOf = (record: Uint8Array): Uint8Array => record.subarray(RECORD_HEAD_BYTES, -CHECKSUM_BYTES);

export const eventFraming: Framing = {
  headBytes: RECORD_HEAD_BYTES,
  lengthAt(bytes, at) {
    if (!startsRecord(bytes, at)) return undefined;
    const length = uint32At(bytes, at) + uint32At(bytes, at + 4) * 2 ** 32;
    if (length > LONGEST_RECORD) throw formatError(`expected a record of at most 256 MiB, got one of ${length} bytes`);
    return RECORD_HEAD_BYTES + length + CHECKSUM_BYTES;
  },
  isIntact: (record) => checksum(payloadOf(record)) === uint32At(record, record.length - CHECKSUM_BYTES),
};

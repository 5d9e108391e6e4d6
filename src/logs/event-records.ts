// An event file is a run of records: a length, its checksum, that many bytes, and their checksum.
import crc32c from 'crc-32/crc32c.js';
import { formatError, locate } from '../checks/index.js';
import { dataViewOf } from '../formats/binary/bytes.js';
import { ByteQueue } from '../formats/text/index.js';

const LENGTH_BYTES = 8;
const CHECKSUM_BYTES = 4;
export const RECORD_HEAD_BYTES = LENGTH_BYTES + CHECKSUM_BYTES;
const LONGEST_RECORD = 256 * 2 ** 20;

/** CRC-32C, rotated and shifted as TensorFlow stores it. */
function checksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

const uint32At = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** Whether a record starts here. The format has no magic number, so this is also how a file is recognised. */
export function startsRecord(bytes: Uint8Array): boolean {
  return (
    bytes.length >= RECORD_HEAD_BYTES && checksum(bytes.subarray(0, LENGTH_BYTES)) === uint32At(bytes, LENGTH_BYTES)
  );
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

/** Cuts bytes into the payloads of records. A payload is valid only during the call that it is given to. */
export class RecordReader {
  /** Where in the file the next record starts. */
  offset = 0;
  private readonly waiting = new ByteQueue();

  constructor(private readonly onPayload: (payload: Uint8Array) => void) {}

  get isInRecord(): boolean {
    return this.waiting.length > 0;
  }

  push(bytes: Uint8Array): void {
    this.waiting.append(bytes);
    try {
      while (this.waiting.length >= RECORD_HEAD_BYTES && this.readRecord());
    } catch (error) {
      throw locate(error, `byte ${this.offset}`);
    }
  }

  private readRecord(): boolean {
    const { bytes } = this.waiting;
    if (!startsRecord(bytes)) throw formatError('the length of a record fails its checksum; the file is damaged');
    const length = uint32At(bytes, 0) + uint32At(bytes, 4) * 2 ** 32;
    if (length > LONGEST_RECORD) throw formatError(`expected a record of at most 256 MiB, got one of ${length} bytes`);
    const end = RECORD_HEAD_BYTES + length;
    if (bytes.length < end + CHECKSUM_BYTES) return false;
    const payload = bytes.subarray(RECORD_HEAD_BYTES, end);
    if (checksum(payload) !== uint32At(bytes, end))
      throw formatError('a record fails its checksum; the file is damaged');
    this.onPayload(payload);
    this.offset += this.waiting.take(end + CHECKSUM_BYTES).length;
    return true;
  }
}

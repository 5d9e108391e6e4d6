// A run's file is cut into blocks, and a record that crosses the end of one into fragments, as in LevelDB's log.
import crc32 from 'crc-32';
import { formatError } from '../../../core/checks/index.js';
import { dataViewOf } from '../../../formats/binary/bytes.js';
import { ByteQueue } from '../../../formats/text/index.js';
import type { Framing, RecordHandler } from '../record-reader.js';

/** The file's header and a fragment's head are equally long. */
const HEAD_BYTES = 7;
const BLOCK_BYTES = 32_768;
const TYPE_AT = 6;
const [WHOLE, FIRST, LAST] = [1, 2, 4];
const LONGEST_RECORD = 256 * 2 ** 20;

const leftInBlock = (offset: number): number => BLOCK_BYTES - (offset % BLOCK_BYTES);

function checkHeader([, , , , low, high, version]: Uint8Array): void {
  if (low === 0xe1 && high === 0xbe && version === 0) return;
  throw formatError(
    `expected version 0 of Weights & Biases' run file, got ${version === 0 ? 'an unknown header' : `version ${version}`}; ` +
      "export the run's history as CSV",
  );
}

/** The fragments of a run file, for a `RecordReader`. The header counts as the first. */
export const fragmentFraming: Framing = {
  headBytes: HEAD_BYTES,
  paddingAt: (offset) => (leftInBlock(offset) < HEAD_BYTES ? leftInBlock(offset) : 0),
  lengthAt(bytes, at, offset) {
    if (offset === 0) return HEAD_BYTES;
    const length = HEAD_BYTES + bytes[at + 4] + 256 * bytes[at + 5];
    const type = bytes[at + TYPE_AT];
    return type >= WHOLE && type <= LAST && length <= leftInBlock(offset) ? length : undefined;
  },
  isIntact: (bytes, at, end, offset) =>
    offset === 0 || crc32.buf(bytes.subarray(at + TYPE_AT, end)) === dataViewOf(bytes).getInt32(at, true),
};

/** Joins fragments into records. A record is valid only during the call that it is given to. */
export class FragmentJoiner implements RecordHandler {
  /** The offset of the record that is being gathered. */
  unfinishedAt: number | undefined;
  private readonly gathered = new ByteQueue();

  constructor(private readonly onRecord: (record: Uint8Array) => void) {}

  record(bytes: Uint8Array, at: number, end: number, offset: number): void {
    const fragment = bytes.subarray(at, end);
    if (offset === 0) return checkHeader(fragment);
    const type = fragment[TYPE_AT];
    const data = fragment.subarray(HEAD_BYTES);
    if (type === WHOLE || type === FIRST) this.hole();
    if (type === WHOLE) return this.onRecord(data);
    if (type === FIRST) this.unfinishedAt = offset;
    // The rest of a record whose start fell into a hole.
    if (this.unfinishedAt === undefined) return;
    this.gathered.append(data);
    if (this.gathered.length > LONGEST_RECORD)
      throw formatError('expected a record of at most 256 MiB, got a longer one');
    if (type !== LAST) return;
    this.onRecord(this.gathered.bytes);
    this.hole();
  }

  hole(): void {
    this.unfinishedAt = undefined;
    this.gathered.take(this.gathered.length);
  }
}

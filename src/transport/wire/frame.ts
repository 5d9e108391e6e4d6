// The frame of a value on the wire: signature, version, JSON header, body, CRC-32. See docs/stored-formats.md.
import CRC32 from 'crc-32';
import { describe, formatError, isObject } from '../../core/checks/index.js';
import type { SnapshotBase } from '../../core/engine/index.js';
import { checkVersion, VERSION } from '../../statistics/index.js';
import { concatBytes, dataViewOf, fromLatin1, hasSignature } from '../../formats/binary/bytes.js';

const SIGNATURE = 'RXM';
const VERSION_AT = 3;
const LENGTH_AT = 4;
const HEADER_AT = 8;
const CHECKSUM_BYTES = 4;

export interface Frame {
  readonly header: Record<string, unknown>;
  readonly body: DataView;
}

/** The checksum with which a frame ends. */
const checksumIn = (frame: Uint8Array): number => dataViewOf(frame).getUint32(frame.length - CHECKSUM_BYTES, true);

/** `writeBody` gets `room` bytes, and gives the number that it used. */
export function writeFrame(header: object, room = 0, writeBody: (body: DataView) => number = () => 0): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bodyAt = HEADER_AT + text.length;
  const bytes = new Uint8Array(bodyAt + room + CHECKSUM_BYTES);
  const view = dataViewOf(bytes);
  bytes.set(fromLatin1(SIGNATURE));
  bytes[VERSION_AT] = VERSION;
  view.setUint32(LENGTH_AT, text.length, true);
  bytes.set(text, HEADER_AT);
  const end = bodyAt + writeBody(new DataView(bytes.buffer, bodyAt, room));
  view.setInt32(end, CRC32.buf(bytes.subarray(0, end)), true);
  return bytes.subarray(0, end + CHECKSUM_BYTES);
}

/** Whether the bytes are meant as a frame, whole or not. */
export const isFrame = (bytes: Uint8Array): boolean => hasSignature(bytes, SIGNATURE);

export function readFrame(bytes: Uint8Array): Frame {
  const end = bytes.length - CHECKSUM_BYTES;
  // The bytes are never quoted: a bucket that is shared may hold secrets.
  if (end < HEADER_AT || !isFrame(bytes)) {
    throw formatError(`expected a snapshot as publishStats writes it, got ${bytes.length} other bytes`);
  }
  checkVersion(bytes[VERSION_AT]);
  const bodyAt = HEADER_AT + dataViewOf(bytes).getUint32(LENGTH_AT, true);
  if (bodyAt > end || CRC32.buf(bytes.subarray(0, end)) >>> 0 !== checksumIn(bytes)) {
    throw formatError('expected bytes that match their checksum, got ones that are cut off or damaged');
  }
  return { header: parseHeader(bytes.subarray(HEADER_AT, bodyAt)), body: dataViewOf(bytes.subarray(bodyAt, end)) };
}

function parseHeader(bytes: Uint8Array): Record<string, unknown> {
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw formatError('expected a header in JSON, got other text', { cause });
  }
  if (!isObject(header)) throw formatError(`expected a header that is an object, got ${describe(header)}`);
  return header;
}

/** What orders the snapshots of one origin. */
export type Age = Pick<SnapshotBase, 'run' | 'position'>;

/** A frame that is too large for one message travels in parts, followed by a small frame that lists them. */
export interface PartList extends Age {
  /** Which of the two sets of parts holds the frame. A writer fills the other, so that this one stays whole. */
  readonly set: 0 | 1;
  readonly count: number;
  /** The checksum with which the frame ends. */
  readonly checksum: number;
}

export function splitFrame(
  frame: Uint8Array,
  partBytes: number,
  about: Age & Pick<PartList, 'set'>,
): { parts: Uint8Array[]; list: Uint8Array } {
  const count = Math.ceil(frame.length / partBytes);
  const parts = Array.from({ length: count }, (_, index) => frame.subarray(index * partBytes, (index + 1) * partBytes));
  return { parts, list: writeFrame({ parts: { ...about, count, checksum: checksumIn(frame) } }) };
}

/** `undefined` for a frame that holds its snapshots itself. */
export function partListIn({ header: { parts } }: Frame): PartList | undefined {
  if (parts === undefined) return undefined;
  const { set, count, checksum } = isObject(parts) ? parts : ({} as Record<string, unknown>);
  if ((set === 0 || set === 1) && Number.isSafeInteger(count) && (count as number) > 0 && Number.isInteger(checksum)) {
    return parts as PartList;
  }
  throw formatError(`expected "parts" to be {set, count, checksum}, got ${describe(parts)}`);
}

/** The frame that `list` stands for. Reading it checks that no part comes from another one. */
export function joinParts(parts: readonly Uint8Array[], list: PartList): Uint8Array {
  const frame = concatBytes(parts);
  if (frame.length >= 4 && checksumIn(frame) === list.checksum) return frame;
  throw formatError(`expected the ${list.count} parts of one snapshot, got those of another`);
}

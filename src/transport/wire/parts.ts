// A frame that is too large for one message travels in parts, followed by a small frame that lists them.
import { describe, formatError, isObject } from '../../core/checks/index.js';
import type { SnapshotBase } from '../../core/engine/index.js';
import { concatBytes } from '../../formats/binary/bytes.js';
import { checksumIn, writeFrame, type Frame } from './frame.js';

/** What orders the snapshots of one origin. */
export type Age = Pick<SnapshotBase, 'run' | 'position'>;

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

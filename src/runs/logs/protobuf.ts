// pbf trusts the lengths that it reads, so these check them. Each format names the record in the error.
import type { PbfReader } from 'pbf';

export const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5];

/** The next field's number, or 0 at the end of a message. A field that is not read is skipped. */
export function nextField(pbf: PbfReader, end: number): number {
  const field = pbf.nextField(end);
  if (pbf.pos > end || end > pbf.length || (field === 0 && pbf.pos < end)) {
    throw new Error('a field overruns its message');
  }
  return field;
}

/** Reads the length of the message that starts here, and gives the place of its end. */
export function messageEnd(pbf: PbfReader): number {
  const length = pbf.readVarint();
  return pbf.pos + length;
}

/** Calls `read` with the number of each field of the message that starts here. Loops over scalars do without it. */
export function readMessage(pbf: PbfReader, read: (field: number) => void): void {
  for (let end = messageEnd(pbf), field = nextField(pbf, end); field; field = nextField(pbf, end)) read(field);
}

/** Reads the string that starts here. */
export function readString(pbf: PbfReader): string {
  const start = pbf.pos;
  if (messageEnd(pbf) > pbf.length) throw new Error('a string overruns its message');
  pbf.pos = start;
  return pbf.readString();
}

/** Calls `readOne` for each element of a list, which is packed into one field or has a field for each. */
export function readList(pbf: PbfReader, readOne: () => void): void {
  const end = pbf.type === BYTES ? messageEnd(pbf) : pbf.pos + 1;
  if (end > pbf.length) throw new Error('a list overruns its message');
  while (pbf.pos < end) readOne();
}

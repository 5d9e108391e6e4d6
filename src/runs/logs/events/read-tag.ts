import type { PbfReader } from 'pbf';
import { messageEnd, readString } from '../protobuf.js';

const SLOTS = 4096;
const LONGEST_KEPT = 256;

/** Each event repeats its tag. Without these and the reuse in `payloadReader`, `compare` takes a third longer. */
const slots: ({ readonly bytes: Uint8Array; readonly text: string } | undefined)[] = /* @__PURE__ */ Array.from({
  length: SLOTS,
});

/** As `readString`, but the same bytes usually give the very same string. */
export function readTag(pbf: PbfReader): string {
  const { buf, pos: fieldStart } = pbf;
  const end = messageEnd(pbf);
  const start = pbf.pos;
  if (end > pbf.length || end < start || end - start > LONGEST_KEPT) return readStringAt(pbf, fieldStart);
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 31 + buf[at]) & (SLOTS - 1);
  const known = slots[hash];
  if (known && standsAt(known.bytes, buf, start, end)) {
    pbf.pos = end;
    return known.text;
  }
  const text = readStringAt(pbf, fieldStart);
  slots[hash] = { bytes: new Uint8Array(buf.subarray(start, end)), text };
  return text;
}

function readStringAt(pbf: PbfReader, fieldStart: number): string {
  pbf.pos = fieldStart;
  return readString(pbf);
}

function standsAt(wanted: Uint8Array, bytes: Uint8Array, start: number, end: number): boolean {
  if (wanted.length !== end - start) return false;
  for (let at = 0; at < wanted.length; at++) if (wanted[at] !== bytes[start + at]) return false;
  return true;
}

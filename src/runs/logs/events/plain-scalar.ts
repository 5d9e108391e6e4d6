// Nearly every event of PyTorch's and of ours is a time, a step and one scalar, always in the same order. Matching
// those bytes makes `compare` a sixth faster, which it needs to stay 15 times as fast as TensorBoard's own loader.
import type { PbfReader } from 'pbf';
import { setField } from '../../../core/checks/index.js';
import type { LogEntry } from '../../log-entry.js';
import { BYTES, FIXED32, FIXED64, VARINT } from '../protobuf.js';
import { toMilliseconds } from '../log-format.js';
import { EVENT, SUMMARY, VALUE } from './decode-event.js';
import { readTag } from './read-tag.js';

const keyOf = (field: number, type: number): number => (field << 3) | type;
const WALL_TIME = /* @__PURE__ */ keyOf(EVENT.wallTime, FIXED64);
const STEP = /* @__PURE__ */ keyOf(EVENT.step, VARINT);
const SUMMARY_START = /* @__PURE__ */ keyOf(EVENT.summary, BYTES);
const VALUE_START = /* @__PURE__ */ keyOf(SUMMARY.value, BYTES);
const TAG = /* @__PURE__ */ keyOf(VALUE.tag, BYTES);
const SIMPLE_VALUE = /* @__PURE__ */ keyOf(VALUE.simpleValue, FIXED32);
/** Each with its key. */
const [TIME_BYTES, SCALAR_BYTES] = [9, 5];
/** The longest length or digit of a step that takes one byte. */
const ONE_BYTE = 0x7f;

/** The entry of an event that is laid out so, or `undefined`, with `pbf` left as it was, for any other. */
export function readPlainScalar(pbf: PbfReader): LogEntry | undefined {
  const { buf, dataView, pos: start, length: end } = pbf;
  if (buf[start] !== WALL_TIME || end - start > ONE_BYTE) return undefined;
  let summary = start + TIME_BYTES;
  let step = 0;
  if (buf[summary] === STEP) {
    // Four digits of seven bits. A larger or a negative step is left to the general decoder.
    for (let shift = 0; shift < 28; shift += 7) {
      step |= (buf[++summary] & ONE_BYTE) << shift;
      if (buf[summary] <= ONE_BYTE) break;
    }
    if (buf[summary++] > ONE_BYTE) return undefined;
  }
  const value = summary + 2;
  const tag = value + 2;
  const scalar = end - SCALAR_BYTES;
  const isPlain =
    spans(buf, SUMMARY_START, summary, end) &&
    spans(buf, VALUE_START, value, end) &&
    spans(buf, TAG, tag, scalar) &&
    buf[scalar] === SIMPLE_VALUE;
  if (!isPlain) return undefined;
  const seconds = dataView.getFloat64(start + 1, true);
  if (!Number.isFinite(seconds)) return undefined;
  const metrics: Record<string, number> = {};
  pbf.pos = tag + 1;
  setField(metrics, readTag(pbf), dataView.getFloat32(scalar + 1, true));
  return { step, time: toMilliseconds(seconds), metrics };
}

/** Whether a field with this key and a length of one byte runs from `start` to `end`. */
const spans = (bytes: Uint8Array, key: number, start: number, end: number): boolean =>
  bytes[start] === key && start + 2 + bytes[start + 1] === end;

import { PbfReader } from 'pbf';
import { formatError, setField } from '../checks/index.js';
import { fromFloat16Bits } from '../tensor/index.js';
import type { LogEntry } from '../training/log-entry.js';
import { dataViewOf } from '../formats/binary/bytes.js';
import { decodeElements, ELEMENT_BYTES, type ElementType } from '../formats/binary/elements.js';
import { EVENT, METADATA, PLUGIN_DATA, SUMMARY, TENSOR, VALUE } from './event-fields.js';

const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5];
const SCALAR_CLASS = 1;
const DTYPES: Readonly<Record<number, ElementType | undefined>> = {
  1: 'float32',
  2: 'float64',
  3: 'int32',
  4: 'uint8',
  5: 'int16',
  6: 'int8',
  9: 'int64',
  10: 'bool',
  14: 'bfloat16',
  17: 'uint16',
  19: 'float16',
  22: 'uint32',
  23: 'uint64',
};

/** The scalars of one event, if it has any. `scalarTags` gains the tags that the event declares to be scalars. */
export function decodeEvent(payload: Uint8Array, scalarTags: Set<string>): LogEntry | undefined {
  const pbf = new PbfReader(payload);
  const metrics: Record<string, number> = {};
  let hasScalars = false;
  let step = 0;
  let seconds = NaN;
  try {
    for (let field = next(pbf, pbf.length); field; field = next(pbf, pbf.length)) {
      if (field === EVENT.wallTime && pbf.type === FIXED64) seconds = pbf.readDouble();
      else if (field === EVENT.step && pbf.type === VARINT) step = pbf.readVarint(true);
      else if (field === EVENT.summary && pbf.type === BYTES)
        hasScalars = readSummary(pbf, scalarTags, metrics) || hasScalars;
    }
  } catch (error) {
    throw formatError(`expected a TensorBoard event, got a record that is none (${(error as Error).message})`);
  }
  if (!hasScalars) return undefined;
  // Rounded to microseconds, so that whole milliseconds come back whole.
  return Number.isFinite(seconds) ? { step, time: Math.round(seconds * 1e6) / 1e3, metrics } : { step, metrics };
}

/** The next field's number, or 0 at the end of a message. pbf itself trusts the lengths that it reads. */
function next(pbf: PbfReader, end: number): number {
  const field = pbf.nextField(end);
  if (pbf.pos > end || end > pbf.length || (field === 0 && pbf.pos < end))
    throw new Error('a field overruns its message');
  return field;
}

function messageEnd(pbf: PbfReader): number {
  const length = pbf.readVarint();
  return pbf.pos + length;
}

function readString(pbf: PbfReader): string {
  const start = pbf.pos;
  if (messageEnd(pbf) > pbf.length) throw new Error('a string overruns its message');
  pbf.pos = start;
  return pbf.readString();
}

function readSummary(pbf: PbfReader, scalarTags: Set<string>, metrics: Record<string, number>): boolean {
  let hasScalars = false;
  for (let end = messageEnd(pbf), field = next(pbf, end); field; field = next(pbf, end)) {
    if (field === SUMMARY.value && pbf.type === BYTES) hasScalars = readValue(pbf, scalarTags, metrics) || hasScalars;
  }
  return hasScalars;
}

function readValue(pbf: PbfReader, scalarTags: Set<string>, metrics: Record<string, number>): boolean {
  let tag = '';
  let simple: number | undefined;
  let element: number | undefined;
  let isDeclared = false;
  for (let end = messageEnd(pbf), field = next(pbf, end); field; field = next(pbf, end)) {
    if (field === VALUE.simpleValue && pbf.type === FIXED32) simple = pbf.readFloat();
    else if (pbf.type !== BYTES) continue;
    else if (field === VALUE.tag) tag = readString(pbf);
    else if (field === VALUE.tensor) element = readOnlyElement(pbf);
    else if (field === VALUE.metadata) isDeclared = declaresScalar(pbf);
  }
  if (isDeclared) scalarTags.add(tag);
  const value = simple ?? (scalarTags.has(tag) ? element : undefined);
  if (value !== undefined) setField(metrics, tag, value);
  return value !== undefined;
}

function declaresScalar(pbf: PbfReader): boolean {
  let plugin = '';
  let dataClass = 0;
  for (let end = messageEnd(pbf), field = next(pbf, end); field; field = next(pbf, end)) {
    if (field === METADATA.dataClass && pbf.type === VARINT) dataClass = pbf.readVarint();
    if (field !== METADATA.pluginData || pbf.type !== BYTES) continue;
    for (let dataEnd = messageEnd(pbf), inner = next(pbf, dataEnd); inner; inner = next(pbf, dataEnd)) {
      if (inner === PLUGIN_DATA.pluginName && pbf.type === BYTES) plugin = readString(pbf);
    }
  }
  return plugin === 'scalars' || dataClass === SCALAR_CLASS;
}

/** The value of a tensor that has just one. */
function readOnlyElement(pbf: PbfReader): number | undefined {
  let type: ElementType | undefined;
  let content: Uint8Array | undefined;
  let listed = NaN;
  let count = 0;
  for (let end = messageEnd(pbf), field = next(pbf, end); field; field = next(pbf, end)) {
    if (field === TENSOR.dtype && pbf.type === VARINT) type = DTYPES[pbf.readVarint()];
    if (field === TENSOR.content && pbf.type === BYTES) content = pbf.readBytes();
    const readOne = elementReader(pbf, field);
    if (!readOne) continue;
    // A list is packed into one field, or has a field for each element.
    const listEnd = pbf.type === BYTES ? messageEnd(pbf) : pbf.pos + 1;
    for (; pbf.pos < listEnd && count < 2; count++) listed = readOne();
    if (pbf.type === BYTES) pbf.pos = Math.max(pbf.pos, listEnd);
  }
  if (!type) return undefined;
  if (content?.length) {
    if (content.length !== ELEMENT_BYTES[type]) return undefined;
    // A 64-bit counter may lose its last digits, as it does on any chart.
    if (type === 'int64') return Number(dataViewOf(content).getBigInt64(0, true));
    if (type === 'uint64') return Number(dataViewOf(content).getBigUint64(0, true));
    return decodeElements(new Uint8Array(content), { type, littleEndian: true })[0];
  }
  if (count !== 1) return undefined;
  if (type === 'bfloat16') return new Float32Array(Uint32Array.of(listed << 16).buffer)[0];
  return type === 'float16' ? fromFloat16Bits(listed) : listed;
}

function elementReader(pbf: PbfReader, field: number): (() => number) | undefined {
  switch (field) {
    case TENSOR.float:
      return () => pbf.readFloat();
    case TENSOR.double:
      return () => pbf.readDouble();
    case TENSOR.int:
    case TENSOR.int64:
    case TENSOR.bool:
    case TENSOR.half:
    case TENSOR.uint32:
    case TENSOR.uint64:
      return () => pbf.readVarint(field !== TENSOR.uint64);
    default:
      return undefined;
  }
}

import type { PbfReader } from 'pbf';
import { dataViewOf } from '../../../formats/binary/bytes.js';
import { decodeElements, ELEMENT_BYTES, type ElementType } from '../../../formats/binary/elements.js';
import { fromFloat16Bits } from '../../../core/tensor/index.js';
import { BYTES, readList, readMessage, VARINT } from '../protobuf.js';
import { TENSOR } from './event-fields.js';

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

/** The elements of the tensor that starts here, if they are numbers and there are at most `most`. */
export function readElements(pbf: PbfReader, most: number): number[] | undefined {
  let type: ElementType | undefined;
  let content: Uint8Array | undefined;
  const listed: number[] = [];
  readMessage(pbf, (field) => {
    if (field === TENSOR.dtype && pbf.type === VARINT) type = DTYPES[pbf.readVarint()];
    if (field === TENSOR.content && pbf.type === BYTES) content = pbf.readBytes();
    const readOne = elementReader(pbf, field);
    if (!readOne) return;
    readList(pbf, () => {
      const element = readOne();
      if (listed.length <= most) listed.push(element);
    });
  });
  if (!type) return undefined;
  if (content?.length) return decodeContent(content, type, most);
  if (listed.length > most) return undefined;
  if (type === 'bfloat16') return listed.map((bits) => new Float32Array(Uint32Array.of(bits << 16).buffer)[0]);
  return type === 'float16' ? listed.map((bits) => fromFloat16Bits(bits)) : listed;
}

function decodeContent(content: Uint8Array, type: ElementType, most: number): number[] | undefined {
  const length = content.length / ELEMENT_BYTES[type];
  if (!Number.isInteger(length) || length > most) return undefined;
  // A 64-bit counter may lose its last digits, as it does on any chart.
  const view = dataViewOf(content);
  if (type === 'int64') return Array.from({ length }, (_, at) => Number(view.getBigInt64(8 * at, true)));
  if (type === 'uint64') return Array.from({ length }, (_, at) => Number(view.getBigUint64(8 * at, true)));
  return Array.from(decodeElements(new Uint8Array(content), { type, littleEndian: true }));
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

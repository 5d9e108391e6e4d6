import type { PbfReader } from 'pbf';
import { dataViewOf } from '../../../formats/binary/bytes.js';
import { decodeElements, ELEMENT_BYTES, type ElementType } from '../../../formats/binary/elements.js';
import { fromFloat16Bits } from '../../../core/tensor/index.js';
import type { LoggedHistogram } from '../../log-entry.js';
import { BYTES, FIXED64, readList, readMessage, VARINT } from '../protobuf.js';

// The numbers of the fields that are read, from TensorBoard's tensor and histogram protos.
const HISTOGRAM = { min: 1, max: 2, limits: 6, counts: 7 } as const;
const TENSOR = {
  dtype: 1,
  content: 4,
  float: 5,
  double: 6,
  int: 7,
  int64: 10,
  bool: 11,
  half: 13,
  uint32: 16,
  uint64: 17,
} as const;
const MOST_BINS = 100_000;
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

/** The form that PyTorch writes, as TensorBoard shows it: from min to max, without the empty bins at the ends. */
export function readHistogram(pbf: PbfReader): LoggedHistogram | undefined {
  let [min, max] = [0, 0];
  const limits: number[] = [];
  const counts: number[] = [];
  readMessage(pbf, (field) => {
    if (field === HISTOGRAM.min && pbf.type === FIXED64) min = pbf.readDouble();
    else if (field === HISTOGRAM.max && pbf.type === FIXED64) max = pbf.readDouble();
    else if (field === HISTOGRAM.limits) readList(pbf, () => limits.push(pbf.readDouble()));
    else if (field === HISTOGRAM.counts) readList(pbf, () => counts.push(pbf.readDouble()));
  });
  const first = counts.findIndex((count) => count > 0);
  if (first < 0 || limits.length !== counts.length) return undefined;
  let last = counts.length - 1;
  while (!(counts[last] > 0)) last--;
  return { edges: [min, ...limits.slice(first, last), max], counts: counts.slice(first, last + 1) };
}

/** The form that TensorFlow 2 writes: a tensor with a row of left edge, right edge and count for each bin. */
export function readHistogramTensor(pbf: PbfReader): LoggedHistogram | undefined {
  const rows = readElements(pbf, 3 * MOST_BINS);
  if (!rows?.length || rows.length % 3 !== 0) return undefined;
  const column = (index: number): number[] => rows.filter((_, at) => at % 3 === index);
  return { edges: [rows[0], ...column(1)], counts: column(2) };
}

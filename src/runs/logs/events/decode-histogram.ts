import type { PbfReader } from 'pbf';
import type { LoggedHistogram } from '../../log-entry.js';
import { FIXED64, readList, readMessage } from '../protobuf.js';
import { readElements } from './decode-tensor.js';
import { HISTOGRAM } from './event-fields.js';

const MOST_BINS = 100_000;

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

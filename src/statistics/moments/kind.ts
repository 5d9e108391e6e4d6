import { concat, sizeOf } from '../../core/tensor/index.js';
import { flatValues, storedField, storedNonNegative, type Kind } from '../../core/engine/index.js';
import { assembleMoments, orderOf } from './snapshot.js';
import type { MomentOrder, Moments } from './types.js';
import { momentStatistic } from './statistic.js';
import { momentsColumns } from './columns.js';

/** The stored names of the rows of `exact`. The last two come only with order 4. */
const EXACT_ROWS = ['countsLow', 'meanLow', 'm2', 'm2Low', 'm3', 'm4'];
const exactRowsOf = (order: MomentOrder): string[] => EXACT_ROWS.slice(0, order + 2);

export const momentsKind: Kind<Moments> = {
  name: 'moments',
  columns: momentsColumns,
  statisticOf: (moments) => momentStatistic(orderOf(moments)),

  pack(moments) {
    const fields: Record<string, Float64Array> = {};
    for (const name of ['counts', 'mean', 'variance', 'std', 'min', 'max', 'skewness', 'kurtosis'] as const) {
      const values = moments[name];
      if (values !== undefined) fields[name] = flatValues(values);
    }
    const features = fields.mean.length;
    const exact = Float64Array.from(moments.exact);
    for (const [row, name] of exactRowsOf(orderOf(moments)).entries()) {
      fields[name] = exact.subarray(row * features, (row + 1) * features);
    }
    if (moments.range) fields.range = Float64Array.from(moments.range);
    if (moments.clipsToRange) fields.clipsToRange = Float64Array.of(1);
    if (moments.inputScale !== undefined) fields.inputScale = Float64Array.of(moments.inputScale);
    return fields;
  },

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const signed = (name: string): Float64Array => storedField(fields, name, features);
    const unsigned = (name: string): Float64Array => storedNonNegative(fields, name, features);
    const rows = {
      counts: unsigned('counts'),
      mean: signed('mean'),
      variance: unsigned('variance'),
      std: unsigned('std'),
      min: signed('min'),
      max: signed('max'),
    };
    const higher = fields.skewness && { skewness: signed('skewness'), kurtosis: signed('kurtosis') };
    const exactRows = exactRowsOf(higher ? 4 : 2).map((name) => (name === 'm2' ? unsigned(name) : signed(name)));
    const exact = concat(Float64Array, exactRows);
    const range = fields.range && (Array.from(storedField(fields, 'range', 2)) as [number, number]);
    const moments = assembleMoments({ ...rows, ...higher, exact, range }, layout, skipped);
    return {
      ...moments,
      ...(fields.inputScale && { inputScale: storedField(fields, 'inputScale', 1)[0] }),
      ...(fields.clipsToRange && { clipsToRange: true }),
    };
  },
};

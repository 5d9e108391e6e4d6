import { concat, sizeOf } from '../../core/tensor/index.js';
import { checkStored, flatValues, storedField, storedWeights, type Kind } from '../../core/engine/index.js';
import { someEdges } from './options.js';
import { COUNT_ROWS, snapshotHistogram } from './snapshot.js';
import type { Histogram } from './types.js';
import { histogramStatistic } from './statistic.js';
import { histogramColumns } from './columns.js';

export const histogramKind: Kind<Histogram> = {
  name: 'histogram',
  columns: histogramColumns,
  statisticOf: ({ edges }) => histogramStatistic(edges),

  pack(histogram) {
    const fields: Record<string, Float64Array> = { edges: Float64Array.from(histogram.edges) };
    for (const name of ['bins', ...COUNT_ROWS] as const) fields[name] = flatValues(histogram[name]);
    return fields;
  },

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const edges = Object.freeze(Array.from(storedField(fields, 'edges')));
    checkStored(someEdges.inRange!(edges as never), 'edges', someEdges.expected, edges);
    const rows = COUNT_ROWS.map((name) => storedWeights(fields, name, features));
    const bins = storedWeights(fields, 'bins', features * (edges.length - 1));
    return snapshotHistogram({ skipped, features, table: concat(Float64Array, [...rows, bins]) }, edges, layout);
  },
};

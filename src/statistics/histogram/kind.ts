import { describe, formatError } from '../../core/checks/index.js';
import { concat, sizeOf } from '../../core/tensor/index.js';
import {
  flatFigure,
  storedField,
  storedWeights,
  type Kind,
  type Layout,
  type StoredFields,
} from '../../core/engine/index.js';
import { someEdges } from './options.js';
import { snapshotHistogram } from './snapshot.js';
import { COUNT_ROWS } from './summarizer.js';
import type { Histogram } from './types.js';
import { histogramStatistic } from './statistic.js';
import { histogramColumns } from './columns.js';

function pack(histogram: Histogram): StoredFields {
  const fields: Record<string, Float64Array> = { edges: Float64Array.from(histogram.edges) };
  for (const name of ['bins', ...COUNT_ROWS] as const) fields[name] = flatFigure(histogram[name]);
  return fields;
}

function unpack(fields: StoredFields, layout: Layout, skipped: number): Histogram {
  const features = sizeOf(layout.shape);
  const edges = Object.freeze(Array.from(storedField(fields, 'edges')));
  if (!someEdges.inRange!(edges as never)) {
    throw formatError(`expected "edges" to be ${someEdges.expected}, got ${describe(edges)}`);
  }
  const rows = COUNT_ROWS.map((name) => storedWeights(fields, name, features));
  const bins = storedWeights(fields, 'bins', features * (edges.length - 1));
  return snapshotHistogram({ skipped, features, table: concat(Float64Array, [...rows, bins]) }, edges, layout);
}

export const histogramKind: Kind<Histogram> = {
  name: 'histogram',
  columns: histogramColumns,
  statisticOf: ({ edges }) => histogramStatistic(edges),
  pack,
  unpack,
};

import { shapeError, within } from '../../core/checks/index.js';
import {
  alignPair,
  checkWhole,
  readBatch,
  refuseNonFinite,
  reorderRows,
  shapeOfCounts,
  shapeOfValues,
  takeBatchRows,
  type Pair,
  type Reader,
  type Statistic,
} from '../../core/engine/index.js';
import { addMoments, Row } from '../../core/kernels/index.js';
import {
  byRow,
  featureNamesOf,
  forEachTile,
  gather,
  permute,
  readTensor,
  rowMajorView,
  sameList,
  shapeText,
  sizeOf,
  takeRows,
  type TensorBatch,
  type Tile,
  type View,
} from '../../core/tensor/index.js';
import { snapshotRegression } from './snapshot.js';
import {
  CO_MOMENTS,
  emptyRegression,
  isFiniteRegression,
  mergeRegressions,
  placeOf,
  scaleRegression,
  Series,
  type RegressionSummary,
} from './table.js';
import type { Regression } from './types.js';

/** The batch of the predictions, with targets of the same shape. */
interface PairedBatch extends TensorBatch {
  readonly targets: View;
}

/** `[N, 1]` beside `[N]` is one output. Broadcasting them to `[N, N]` is the classic silent fault. */
function matchShapes(predictions: View, targets: View): [View, View] {
  if (sameList(predictions.shape, targets.shape)) return [predictions, targets];
  const asColumn = (view: View): View => (view.shape.length === 2 && view.shape[1] === 1 ? permute(view, [0]) : view);
  const [first, second] = [predictions, targets].map(asColumn);
  if (sameList(first.shape, second.shape)) return [first, second];
  throw shapeError(
    `expected targets of the predictions' shape ${shapeText(predictions.shape)}, got ${shapeText(targets.shape)}; ` +
      'give one target for each prediction, as nothing is broadcast',
  );
}

const pairReader: Reader<PairedBatch> = {
  read(value, weight, mask, context) {
    const pair = value as Pair;
    const ownNames = featureNamesOf(pair.predictions);
    const names = context.featureNames ?? ownNames ?? featureNamesOf(pair.targets);
    const aligned = alignPair(names, pair);
    const [predictions, targets] = matchShapes(
      within('predictions', () => readTensor(aligned.predictions)),
      within('targets', () => readTensor(aligned.targets)),
    );
    const { shape } = predictions;
    const isColumn = shape.length < 2 || (shape.length === 2 && shape[1] === 1 && context.featureAxis === undefined);
    // Named, the predictions give the statistic its names, and the weights follow their columns.
    const named = ownNames ? pair.predictions : { ...predictions, featureNames: featureNamesOf(pair.targets) && names };
    const reading = readBatch(isColumn ? predictions : named, weight, mask, context, isColumn ? null : -1);
    const batch = reading.batch && { ...reading.batch, targets };
    if (batch !== undefined && context.nonFinite === 'error') {
      within('predictions', () => refuseNonFinite(batch, context.featureNames));
      within('targets', () => refuseNonFinite({ ...batch, values: targets }, context.featureNames));
    }
    const takesName = isColumn && shape.length === 2 && names?.length === 1 && context.layout === undefined;
    return { ...reading, batch, layout: takesName ? { ...reading.layout, featureNames: names } : reading.layout };
  },
  takeRows: (batch, rows) => ({ ...takeBatchRows(batch, rows), targets: takeRows(batch.targets, rows) }),
};

/** In a tile. The co-moment is a plain sum down its columns. */
const MOST_ROWS = 512;
const MOST_VALUES = 1 << 16;

function addBatch(summary: RegressionSummary, batch: PairedBatch): void {
  const { features } = batch;
  const targetsByRow = byRow(batch.targets, batch);
  let targets: Float64Array | undefined;
  let done = 0;
  const skipped = forEachTile(
    batch,
    (tile) => {
      const size = tile.rows * features;
      gather(targetsByRow, done, size, (targets ??= new Float64Array(size)));
      done += size;
      for (let index = 0; batch.skipNonFinite && index < size; index++) {
        if (tile.weights[index] === 0 || Number.isFinite(targets[index])) continue;
        tile.weights[index] = 0;
        summary.skipped += 1;
      }
      mergeRegressions(summary, summarizeTile(tile, targets, features));
    },
    Math.min(MOST_ROWS, Math.ceil(MOST_VALUES / features)),
  );
  summary.skipped += skipped;
}

function summarizeTile({ rows, values, weights }: Tile, targets: Float64Array, outputs: number): RegressionSummary {
  const size = rows * outputs;
  const series = new Float64Array(Series.Length * size);
  for (let index = 0; index < size; index++) {
    const error = values[index] - targets[index];
    series[Series.Target * size + index] = targets[index];
    series[Series.Prediction * size + index] = values[index];
    series[Series.Error * size + index] = error;
    series[Series.AbsoluteError * size + index] = Math.abs(error);
    series[Series.RelativeError * size + index] = Math.abs(error) / Math.max(Math.abs(targets[index]), Number.EPSILON);
  }
  const shape = [Series.Length, rows, outputs];
  const part = emptyRegression(outputs);
  const { table } = part;
  addMoments(table, {
    values: rowMajorView(series, shape),
    featureAxes: [0, 2],
    features: Series.Length * outputs,
    weights: { data: weights, shape, stride: [0, outputs, 1], offset: 0 },
    mask: undefined,
    skipNonFinite: false,
  });

  const centred = (value: number, which: Series, output: number): number =>
    value - table[placeOf(Row.Mean, which, outputs) + output] - table[placeOf(Row.MeanLow, which, outputs) + output];
  for (let index = 0; index < size; index++) {
    if (weights[index] === 0) continue;
    const output = index % outputs;
    table[CO_MOMENTS * outputs + output] +=
      weights[index] *
      centred(targets[index], Series.Target, output) *
      centred(values[index], Series.Prediction, output);
  }
  return part;
}

export const regressionStatistic = (): Statistic<RegressionSummary, Regression, PairedBatch> => ({
  kind: 'regression',
  signature: 'a regression',
  signatureOf: () => 'a regression',
  shapeOf: shapeOfCounts,
  empty: emptyRegression,
  copy: (summary) => ({ ...summary, table: summary.table.slice() }),
  merge: mergeRegressions,
  snapshot: snapshotRegression,
  restore({ counts, exact, skipped }) {
    const outputs = sizeOf(shapeOfValues(counts));
    checkWhole(exact?.length === (CO_MOMENTS + 1) * outputs);
    return { skipped, outputs, table: Float64Array.from(exact) };
  },
  reorder: (summary, order) => ({ ...summary, table: reorderRows(summary.table, order) }),
  reader: pairReader,
  add: addBatch,
  counts: ({ table, outputs }) => table.subarray(0, outputs),
  scale: scaleRegression,
  isFinite: isFiniteRegression,
});

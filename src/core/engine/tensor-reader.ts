import { rangeError, shapeError, within } from '../checks/index.js';
import { isSurelyFinite, RowSorter } from '../kernels/index.js';
import {
  featureNamesOf,
  findColumns,
  forEachTile,
  isShapelessEmpty,
  lastAxes,
  listAxes,
  matchFeatures,
  readTensor,
  readWeights,
  selectFeatures,
  shapeText,
  sizeOf,
  takeColumns,
  takeRows,
  type TensorBatch,
  type FeatureAxis,
  type View,
} from '../tensor/index.js';
import { layoutOf, RANK_ONE_ADVICE } from './layout.js';
import { refuseLabelColumn } from './rank-one.js';
import type { Reader, Reading, ReadingContext } from './statistic.js';
import { featureLabel, firstRepeated } from './names.js';

export interface TensorReaderOptions {
  /** The axes that are kept where the user chose none. */
  readonly defaultAxis?: -1 | 'all';
  /** Throws for a batch that this statistic cannot take. */
  readonly check?: (batch: TensorBatch) => void;
}

/** The reader of a statistic of numbers, tensors, or records of those. */
export function tensorReader({ defaultAxis = -1, check }: TensorReaderOptions = {}): Reader<TensorBatch> {
  const sorter = new RowSorter();
  return {
    splitsRecords: true,
    checkFirstRecord: defaultAxis === 'all' ? undefined : refuseLabelColumn,
    read(value, weight, mask, context) {
      const reading = readBatch(value, weight, mask, context, defaultAxis);
      if (reading.batch === undefined) return reading;
      check?.(reading.batch);
      if (context.nonFinite === 'error') refuseNonFinite(reading.batch, context.featureNames);
      return reading;
    },
    takeRows: takeBatchRows,
    splitRows: (batch, groups) =>
      sorter.split(batch.values, groups).map((values, group) => takeBatchRows(batch, groups[group], values)),
  };
}

export function takeBatchRows(
  batch: TensorBatch,
  rows: readonly number[],
  values = takeRows(batch.values, rows),
): TensorBatch {
  const { weights, mask } = batch;
  return {
    ...batch,
    values,
    weights: weights && takeRows(weights, rows),
    mask: mask && takeRows(mask, rows),
  };
}

/** The axes to keep in a tensor of this rank. Where each row has a group, axis 0 holds samples. */
function chooseAxes(rank: number, { featureAxis, byRow }: ReadingContext, defaultAxis: FeatureAxis): FeatureAxis {
  const choice = featureAxis === undefined ? defaultAxis : featureAxis;
  if (!byRow || rank === 0) return choice;
  if (choice === 'all') return lastAxes(rank - 1);
  return featureAxis === undefined && rank === 1 ? null : choice;
}

/** Reads one tensor with its weights and mask, and finds its features. */
export function readBatch(
  value: unknown,
  weight: unknown,
  mask: unknown,
  context: ReadingContext,
  defaultAxis: FeatureAxis,
): Reading<TensorBatch> {
  const names = featureNamesOf(value);
  const values = readTensor(value);
  const { shape } = values;
  const choice = chooseAxes(shape.length, context, defaultAxis);
  if (context.featureAxis === undefined && choice === -1) refuseChannelsFirst(shape);
  if (names !== undefined && [-1, shape.length - 1].includes(listAxes(choice, shape.length).at(-1)!)) {
    return readNamedBatch(values, names, weight, mask, context, defaultAxis);
  }
  if (isShapelessEmpty(shape)) {
    const layout = context.layout ?? layoutOf(shape, choice === null ? null : -1);
    return { layout, batch: undefined, samples: 0, rows: 0 };
  }

  const layout = context.layout ?? layoutOf(shape, choice);
  const mayBeColumn = context.featureAxis === undefined && shape.length === 1 && layout.shape.length <= 1;
  const hint = mayBeColumn && !context.byRow ? `; ${RANK_ONE_ADVICE}` : '';
  const featureAxes = matchFeatures(shape, listAxes(choice, shape.length), layout.shape, hint);
  if (context.byRow && featureAxes.includes(0)) {
    throw shapeError(
      `expected axis 0 of shape ${shapeText(shape)} to hold samples, as groupBy gave a key for each row, got it as ` +
        'the featureAxis; leave featureAxis out, or give one key for the whole input',
    );
  }
  const features = sizeOf(layout.shape);
  const batch: TensorBatch = {
    values,
    featureAxes,
    features,
    weights: weight === undefined ? undefined : readWeights('weight', weight, shape, featureAxes),
    mask: mask === undefined ? undefined : readWeights('mask', mask, shape, featureAxes),
    skipNonFinite: context.nonFinite !== 'propagate',
  };
  return { layout, batch, samples: features === 0 ? 0 : sizeOf(shape) / features, rows: shape[0] };
}

/** Images with their channels first are as common as those with their channels last, and the default would not fail. */
function refuseChannelsFirst(shape: readonly number[]): void {
  if (shape.length !== 4 || ![1, 3, 4].includes(shape[1]) || shape[3] <= 4) return;
  throw shapeError(
    `expected a featureAxis for shape ${shapeText(shape)}, got none; ` +
      'set featureAxis: 1 for images with their channels first, or featureAxis: -1 for the last axis',
  );
}

/** Matches the columns to the names that the statistic has, or else gives it theirs. */
function readNamedBatch(
  values: View,
  names: readonly string[],
  weight: unknown,
  mask: unknown,
  context: ReadingContext,
  defaultAxis: FeatureAxis,
): Reading<TensorBatch> {
  const rank = values.shape.length;
  const keepsOnlyColumns = listAxes(chooseAxes(rank, context, defaultAxis), rank).length === 1;
  const known = keepsOnlyColumns ? context.featureNames : context.layout?.columnNames;
  const columns = known && findColumns(names, known);

  function alongColumns(name: string, given: unknown): unknown {
    if (given === undefined) return undefined;
    const view = within(name, () => readTensor(selectFeatures(given, names)));
    const isByColumn = view.shape.length === rank && view.shape[rank - 1] === names.length;
    return columns && isByColumn ? takeColumns(view, columns) : view;
  }
  const picked = columns ? takeColumns(values, columns) : values;
  const reading = readBatch(picked, alongColumns('weight', weight), alongColumns('mask', mask), context, defaultAxis);
  if (known === undefined ? firstRepeated(names) !== undefined : context.layout !== undefined) return reading;
  // Names that outlive a reset are known before the layout is.
  const columnNames = known ?? Object.freeze([...names]);
  return {
    ...reading,
    layout: { ...reading.layout, columnNames, ...(keepsOnlyColumns && { featureNames: columnNames }) },
  };
}

/** Throws for the first value of the batch that counts and is not finite. */
export function refuseNonFinite(batch: TensorBatch, names: readonly string[] | undefined): void {
  if (isSurelyFinite(batch.values)) return;
  const { features, featureAxes } = batch;
  forEachTile({ ...batch, skipNonFinite: false }, ({ rows, values, weights }) => {
    for (let index = 0; index < rows * features; index++) {
      if (weights[index] === 0 || Number.isFinite(values[index])) continue;
      const place = featureAxes.length === 0 ? '' : ` in ${featureLabel(index % features, names)}`;
      throw rangeError(`expected finite values, got ${values[index]}${place}; to leave it out, set nonFinite: 'skip'`);
    }
  });
}

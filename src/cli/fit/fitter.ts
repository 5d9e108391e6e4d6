import { describe, rangeError, shapeError } from '../../core/checks/index.js';
import { tileShape } from '../../formats/arrays/tiles.js';
import type { Slice, TableBlock, TableOptions } from '../../formats/tables/index.js';
import {
  DEFAULT_MAX_BINS,
  distributionStatistic,
  momentStatistic,
  type Distribution,
  type Moments,
} from '../../statistics/index.js';
import { snapshotEngine, type Engine, type Statistic, type Summary } from '../../core/engine/index.js';
import {
  resolveAxes,
  rowMajorView,
  sameList,
  shapeText,
  sizeOf,
  takeColumns,
  type TensorBatch,
  withFeatureNames,
  type View,
} from '../../core/tensor/index.js';
import { ArrayFile, findArrayColumns } from '../../node/data/array-file.js';
import { PartBlocks, type FileReading } from '../../node/data/table-blocks.js';
import type { InputFile } from '../../formats/files/input-file.js';

export interface FitOptions extends TableOptions {
  readonly featureAxis?: readonly number[];
  readonly key?: string;
  readonly distribution?: boolean;
  readonly nonFinite: 'skip' | 'propagate';
}

interface Reading extends FileReading {
  readonly onWarning: (message: string) => void;
}

export type Fitted = Moments | Distribution;

/** Each feature of a distribution may come to hold 2,048 bins. */
const MOST_DISTRIBUTIONS = 1 << 12;
/** Far more than an image has pixels, and few enough that their statistics fit in memory and in an .npz file. */
const MOST_FEATURES = 1 << 22;
/** In elements. Each tile costs a merge for every feature, and in Fortran order a read for every column. */
const TILE = 1 << 22;

/** The moments or the distribution of several files of data, none of which is ever held whole. */
export class Fitter {
  /** The names of the features, if they came from tables. */
  columns: readonly string[] | undefined;
  private readonly parts = new PartBlocks();
  private state: { engine: Engine<Summary, TensorBatch, Fitted>; features: readonly number[] } | undefined;

  constructor(private readonly options: FitOptions) {}

  get ignored(): TableBlock['ignored'] {
    return this.parts.first?.ignored ?? new Map();
  }

  async add(input: InputFile, reading: Reading): Promise<void> {
    const array = await ArrayFile.open(input, this.options.key);
    for await (const tile of array ? this.tilesOfArray(array, reading.slice) : this.tilesOfTable(input, reading)) {
      this.state!.engine.addValue(tile);
      if (array) reading.onBytes?.(input.size ? array.share * input.size : input.position);
    }
  }

  /** `undefined` until there has been a sample. */
  output(): Fitted | undefined {
    const engine = this.state?.engine;
    return engine?.single && (engine.output() as Fitted);
  }

  private async *tilesOfArray(array: ArrayFile, slice: Slice | undefined): AsyncGenerator<View, void> {
    const { shape } = array.header;
    const places = this.options.columns && findArrayColumns(this.options.columns, shape);
    if (sizeOf(shape) === 0) return;
    // A file with one axis is a column of samples, and not one sample.
    const featureAxis = this.options.featureAxis ?? (shape.length > 1 ? [-1] : []);
    if (!this.options.featureAxis) checkIsNotImages(shape);
    const kept = places ? this.startRows(places.length) : this.start(shape, featureAxis);
    if (places) this.columns ??= this.options.columns;
    for await (const view of array.tiles(tileShape(array.header, kept, TILE), slice)) {
      yield places ? takeColumns(view, places) : view;
    }
  }

  private async *tilesOfTable(input: InputFile, reading: Reading): AsyncGenerator<View, void> {
    let isFirst = true;
    const options = { ...this.options, onWarning: reading.onWarning };
    for await (const block of this.parts.of(input, options, reading)) {
      if (isFirst) this.startRows(block.columns.length);
      isFirst = false;
      this.columns ??= block.columns;
      const rows = rowMajorView(block.data, [block.rows, block.columns.length]);
      yield withFeatureNames(rows, block.hasNames ? this.columns : undefined);
    }
  }

  /** As `start`, for rows of chosen columns. Gives the axis of the columns. */
  private startRows(width: number): number[] {
    const featureAxis = this.options.featureAxis ?? [-1];
    if (featureAxis.some((axis) => axis !== 1 && axis !== -1)) {
      throw shapeError(`expected --feature-axis 1, -1 or none for columns, got ${describe(featureAxis)}`);
    }
    this.start([1, width], featureAxis);
    return [1];
  }

  /** Holds a file's features against those of the files before it, and gives its kept axes. */
  private start(shape: readonly number[], featureAxis: readonly number[]): number[] {
    const kept = resolveAxes('--feature-axis', featureAxis, shape);
    const features = kept.map((axis) => shape[axis]);
    const { nonFinite, distribution } = this.options;
    const most = distribution ? MOST_DISTRIBUTIONS : MOST_FEATURES;
    if (sizeOf(features) > most) {
      const got = `${sizeOf(features)} in shape ${shapeText(shape)}`;
      throw rangeError(`expected at most ${most} features, got ${got}; choose another --feature-axis`);
    }
    const statistic = distribution ? distributionStatistic(DEFAULT_MAX_BINS, false) : momentStatistic();
    this.state ??= {
      engine: snapshotEngine(statistic as Statistic<Summary, Fitted>, { featureAxis, nonFinite }),
      features,
    };
    if (sameList(features, this.state.features)) return kept;
    throw shapeError(
      `expected features of shape ${shapeText(this.state.features)}, as before, got ${shapeText(features)}`,
    );
  }
}

/** The last axis of images is their width, unless it is short enough to be channels. */
function checkIsNotImages(shape: readonly number[]): void {
  const width = shape.at(-1)!;
  const hasChannelsFirst = shape.length >= 4 && [1, 3, 4].includes(shape[1]) && width > 4;
  if (!hasChannelsFirst && !(shape.length === 3 && shape[1] === width)) return;
  const choice = hasChannelsFirst
    ? '1 for each channel'
    : 'none for all pixels together, --feature-axis 1,2 for each pixel';
  throw shapeError(
    `expected --feature-axis for shape ${shapeText(shape)}, which may be images, got none; ` +
      `use --feature-axis ${choice}, or --feature-axis -1 for the last axis`,
  );
}

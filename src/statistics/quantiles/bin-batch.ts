// Sorts the values of a batch into bins, one feature after another.
import { LogarithmCounter, type LogarithmSink } from '../../core/kernels/index.js';
import {
  byColumn,
  fitsFloat32,
  forEachColumn,
  isPlain,
  rowsOf,
  type TensorBatch,
  type Tile,
} from '../../core/tensor/index.js';
import { widen, type Extremes } from '../bins/index.js';
import { BinWriter } from './bins.js';
import { keyTableFor, type KeyTable } from './key-table.js';
import { keyOf, LOG_OFFSET } from './keys.js';
import type { Bins } from './types.js';

/** Fewer rows would not pay for a sweep over the table's keys. */
const FEWEST_ROWS_FOR_TABLE = 24;

/** The same for the kernel's own sweep. */
const FEWEST_ROWS_FOR_KERNEL = 512;

/** Adds the batch to `extremes`, and gives its bins and how many values it skipped. */
export function binBatch(batch: TensorBatch, width: number, extremes: Extremes): { bins: Bins; skipped: number } {
  const table = rowsOf(batch) >= FEWEST_ROWS_FOR_TABLE ? keyTableFor(width) : undefined;
  const column = new ColumnBins(width, table, extremes);
  const writer = new BinWriter(batch.features);
  const counter = table !== undefined && suitsKernel(batch) ? LogarithmCounter.create(width, LOG_OFFSET) : undefined;
  const skipped = counter ? binByKernel(batch, counter, column, writer) : binByTiles(batch, column, writer);
  return { bins: writer.finish(), skipped };
}

const suitsKernel = (batch: TensorBatch): boolean =>
  rowsOf(batch) >= FEWEST_ROWS_FOR_KERNEL && isPlain(batch) && fitsFloat32(batch.values.data);

function binByTiles(batch: TensorBatch, column: ColumnBins, writer: BinWriter): number {
  return forEachColumn(batch, (feature, tile, start, end, isLast) => {
    column.add(feature, tile, start, end);
    if (isLast) column.drain(feature, writer);
  });
}

function binByKernel(batch: TensorBatch, counter: LogarithmCounter, column: ColumnBins, writer: BinWriter): number {
  const values = byColumn(batch.values, batch);
  const rows = rowsOf(batch);
  let feature = 0;
  let skipped = 0;
  const sink: LogarithmSink = {
    addKey: (key, count) => column.addKey(key, count),
    addExtremes: (count, least, most) => widen(column.extremes, feature, count, least, most),
    addValue(value) {
      if (batch.skipNonFinite && !Number.isFinite(value)) skipped += 1;
      else column.addAny(feature, value, 1);
    },
  };
  for (; feature < batch.features; feature++) {
    counter.count(values, feature * rows, (feature + 1) * rows, sink);
    column.drain(feature, writer);
  }
  return skipped;
}

class ColumnBins {
  /** The bins that do not go through the table: all if there is none, and otherwise those of ±Infinity. */
  private readonly others = new Map<number, number>();
  /** The range of the sizes of the keys that are in the table, but for 0. */
  private lowest = 2 ** 30 - 1;
  private highest = 0;

  constructor(
    private readonly width: number,
    private readonly table: KeyTable | undefined,
    readonly extremes: Extremes,
  ) {}

  add(feature: number, tile: Tile, start: number, end: number): void {
    const { table } = this;
    for (let index = start; index < end; index++) {
      if (table !== undefined) {
        index = this.addByTable(table, feature, tile, index, end);
        if (index === end) return;
        table.learn(tile.words[2 * index + 1]);
      }
      if (tile.weights[index] > 0) this.addAny(feature, tile.values[index], tile.weights[index]);
    }
  }

  drain(feature: number, writer: BinWriter): void {
    const { others, table, lowest, highest } = this;
    if (table === undefined) {
      const keys = [...others.keys()].sort((a, b) => a - b);
      for (const key of keys) writer.push(feature, key, others.get(key)!);
    } else {
      if (others.has(-Infinity)) writer.push(feature, -Infinity, others.get(-Infinity)!);
      sweep(table, -highest, -lowest, feature, writer);
      sweep(table, 0, 0, feature, writer);
      sweep(table, lowest, highest, feature, writer);
      if (others.has(Infinity)) writer.push(feature, Infinity, others.get(Infinity)!);
    }
    if (others.size > 0) others.clear();
    this.lowest = 2 ** 30 - 1;
    this.highest = 0;
  }

  addAny(feature: number, value: number, weight: number): void {
    widen(this.extremes, feature, weight, value, value);
    this.addKey(keyOf(value, this.width), weight);
  }

  addKey(key: number, weight: number): void {
    if (this.table !== undefined && Number.isFinite(key)) {
      this.table.weights[this.table.zero + key] += weight;
      if (key !== 0) this.lowest = Math.min(this.lowest, Math.abs(key));
    } else if (!Number.isNaN(key)) {
      this.others.set(key, (this.others.get(key) ?? 0) + weight);
    }
    if (Number.isFinite(key)) this.highest = Math.max(this.highest, Math.abs(key));
  }

  /** Adds values until it meets one whose key the table cannot tell, and gives its index. A call would slow the loop. */
  private addByTable(table: KeyTable, feature: number, tile: Tile, start: number, end: number): number {
    const { values, weights, words } = tile;
    const { cells, weights: byKey } = table;
    const shift = table.shift | 0;
    const zero = table.zero | 0;
    let lowest = this.lowest | 0;
    let highest = this.highest | 0;
    let count = 0;
    let least = Infinity;
    let most = -Infinity;
    let index = start | 0;
    for (; index < end; index++) {
      const weight = weights[index];
      if (weight === 0) continue;
      const value = values[index];
      const high = words[(2 * index + 1) | 0];
      const size = high & 0x7fffffff;
      const cell = (size >> shift) << 1;
      const toEdge = (cells[cell | 1] - size) | 0;
      let key = cells[cell];
      if (key !== 0 && toEdge !== 0) {
        key = (key + (toEdge >>> 31)) | 0;
        if (key < lowest) lowest = key;
        if (key > highest) highest = key;
      } else if (value === 0) {
        // These tell −0 from 0.
        least = Math.min(least, value);
        most = Math.max(most, value);
      } else {
        break;
      }
      // The sign is applied with no branch, which would be guessed wrongly half the time.
      const sign = high >> 31;
      byKey[(zero + (key ^ sign) - sign) | 0] += weight;
      count += weight;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    this.lowest = lowest;
    this.highest = highest;
    widen(this.extremes, feature, count, least, most);
    return index;
  }
}

function sweep({ weights, zero }: KeyTable, first: number, last: number, feature: number, writer: BinWriter): void {
  for (let key = first; key <= last; key++) {
    if (weights[zero + key] === 0) continue;
    writer.push(feature, key, weights[zero + key]);
    weights[zero + key] = 0;
  }
}

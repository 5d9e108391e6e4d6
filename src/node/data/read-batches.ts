import { relative } from 'node:path';
import { from, type Observable } from 'rxjs';
import { aFunction, aPositiveInteger, checkOptions, formatError, within } from '../../core/checks/index.js';
import { decodeTensorRules } from '../../formats/arrays/decode-tensor.js';
import { tableRules, type TableBlock, type TableOptions } from '../../formats/tables/index.js';
import {
  concat,
  copyView,
  createNdarray,
  sizeOf,
  takeColumns,
  viewToNdarray,
  withFeatureNames,
  type RankedNdArray,
} from '../../core/tensor/index.js';
import { ArrayFile, batchTooLarge, findArrayColumns, LARGEST_BATCH } from './array-file.js';
import { fileError, withinFile } from '../../formats/files/file-error.js';
import { InputFile, withInput } from '../../formats/files/input-file.js';
import { toPath } from '../../formats/files/path.js';
import { PartBlocks, tableBlocks } from './table-blocks.js';
import { isFolder, partsIn } from './table-parts.js';

/** The options of {@link readBatches}. */
export interface ReadBatchesOptions extends TableOptions {
  /** The rows in a batch; the last may have fewer. Default 32. */
  readonly batchSize?: number;
  /** Which array of an `.npz` or safetensors file. It may be left out where the file holds only one. */
  readonly key?: string;
  /** Told the names of the columns taken from a table, before its first batch. */
  readonly onColumns?: (names: readonly string[]) => void;
}

function checkArguments(path: string | URL, options: ReadBatchesOptions): string {
  checkOptions(options, { batchSize: aPositiveInteger, ...tableRules, ...decodeTensorRules, onColumns: aFunction });
  return toPath(path);
}

const DEFAULT_BATCH_SIZE = 32;
/** Elements read at a time. Fortran order takes a read for each column, so it gains from more. */
const READ_AHEAD = { rowMajor: 1 << 18, fortran: 1 << 22 };

/**
 * Reads a table or an array of any size as batches of rows: CSV, Parquet, JSON records, JSON Lines, a folder of such
 * parts, `.npy`, `.npz` or safetensors. The content tells which it is.
 *
 * The result is both an observable and an async iterable. With `for await` or `fromLoop`, the file is read only as fast
 * as the batches are taken; a subscriber gets them as fast as it returns. Each use reads the file from the top, and
 * leaving early closes it.
 *
 * Every batch is a new row-major ndarray. A table gives float64 of shape `[rows, columns]`, of `columns` or else of all
 * its numeric columns, with NaN for an empty cell, and with the header's `featureNames` if there is one. Parquet is read
 * a row group at a time, and its lists of one length become the columns `action[0]`, `action[1]` and so on. An array
 * is cut along axis 0, with the types of `decodeTensor`.
 *
 * @throws On reading: `FormatError`, which names the file and the line, or a system error with its `code`.
 *
 * @example
 * ```ts
 * import { writeFile } from 'node:fs/promises';
 * import { readBatches } from 'rxjs-metrics/node';
 *
 * await writeFile('people.csv', 'name,height,mass\nAda,160,55\nBo,180,80\nCy,170,70\n');
 * for await (const batch of readBatches('people.csv', { batchSize: 2 })) console.log(batch.shape.join('×')); // → 2×2 1×2
 * ```
 */
export function readBatches(
  path: string | URL,
  options: ReadBatchesOptions = {},
): Observable<RankedNdArray> & AsyncIterable<RankedNdArray> {
  const file = within('readBatches', () => checkArguments(path, options));
  const iterable = { [Symbol.asyncIterator]: () => batchesOfFile(file, options) };
  return Object.assign(from(iterable), iterable);
}

async function* batchesOfFile(path: string, options: ReadBatchesOptions): AsyncGenerator<RankedNdArray, void> {
  let input: InputFile | undefined;
  try {
    if (await isFolder(path)) return yield* batchesOfTable(blocksOfFolder(path, options), options);
    input = await InputFile.open(path);
    const array = await ArrayFile.open(input, options.key);
    yield* array ? batchesOfArray(array, options) : batchesOfTable(tableBlocks(input, options), options);
  } catch (error) {
    throw fileError(error, `readBatches: ${path}`);
  } finally {
    await input?.close();
  }
}

async function* batchesOfArray(array: ArrayFile, options: ReadBatchesOptions): AsyncGenerator<RankedNdArray, void> {
  const { batchSize = DEFAULT_BATCH_SIZE, columns } = options;
  const { shape, fortranOrder } = array.header;
  if (shape.length === 0) throw formatError('expected an array with rows, got a single number');
  const places = columns && findArrayColumns(columns, shape);
  const [rowCount, ...rowShape] = shape;
  const readAhead = fortranOrder ? READ_AHEAD.fortran : READ_AHEAD.rowMajor;
  const batchesAtOnce = Math.max(1, Math.floor(readAhead / (batchSize * sizeOf(rowShape))));
  for await (const tile of array.tiles([Math.min(rowCount, batchesAtOnce * batchSize), ...rowShape])) {
    for (let row = 0; row < tile.shape[0]; row += batchSize) {
      const rows = Math.min(batchSize, tile.shape[0] - row);
      const batch = { ...tile, shape: [rows, ...rowShape], offset: row * tile.stride[0] };
      yield viewToNdarray(places ? takeColumns(batch, places) : copyView(batch)) as RankedNdArray;
    }
  }
}

async function* blocksOfFolder(folder: string, options: ReadBatchesOptions): AsyncGenerator<TableBlock, void> {
  const parts = new PartBlocks();
  for (const { name } of await partsIn(folder)) {
    let input: InputFile | undefined;
    try {
      input = await InputFile.open(name);
      if (await ArrayFile.open(input, options.key))
        throw formatError('expected a table, got an array; read each by its path');
      yield* parts.of(input, options);
    } catch (error) {
      throw fileError(error, relative(folder, name));
    } finally {
      await input?.close();
    }
  }
}

async function* batchesOfTable(
  blocks: AsyncIterable<TableBlock>,
  options: ReadBatchesOptions,
): AsyncGenerator<RankedNdArray, void> {
  const { batchSize = DEFAULT_BATCH_SIZE, onColumns } = options;
  let width = 0;
  let names: readonly string[] | undefined;
  // A batch is allocated only once its rows have come, as batchSize may be far more than the file has.
  const pieces: Float64Array[] = [];
  let length = 0;
  const takeBatch = (): RankedNdArray => {
    const data = concat(Float64Array, pieces.splice(0));
    length = 0;
    return withFeatureNames(createNdarray(data, [data.length / width, width]) as RankedNdArray, names);
  };

  for await (const { columns, hasNames, data } of blocks) {
    if (width === 0) onColumns?.([...columns]);
    if (hasNames) names ??= Object.freeze([...columns]);
    width = columns.length;
    for (let start = 0; start < data.length;) {
      const piece = data.subarray(start, start + batchSize * width - length);
      pieces.push(piece);
      start += piece.length;
      length += piece.length;
      if (length * data.BYTES_PER_ELEMENT > LARGEST_BATCH) throw batchTooLarge([batchSize, width]);
      if (length === batchSize * width) yield takeBatch();
    }
  }
  if (length > 0) yield takeBatch();
}

/**
 * The names of the columns that `readBatches` gives with the same options. It reads no more of the file than it
 * must. The columns of a matrix, or of a table with no header, are named `'0'`, `'1'` and so on. A table
 * with no rows has none.
 *
 * @throws `FormatError`, which names the file, or a system error with its `code`.
 *
 * @example
 * ```ts
 * import { writeFile } from 'node:fs/promises';
 * import { readColumns } from 'rxjs-metrics/node';
 *
 * await writeFile('people.csv', 'name,height,mass\nAda,160,55\nBo,180,80\n');
 * console.log(...(await readColumns('people.csv'))); // → height mass
 * ```
 */
export async function readColumns(path: string | URL, options: ReadBatchesOptions = {}): Promise<string[]> {
  const file = within('readColumns', () => checkArguments(path, options));
  return withinFile(`readColumns: ${file}`, async () =>
    (await isFolder(file))
      ? firstColumns(blocksOfFolder(file, options))
      : withInput(file, (input) => columnsOf(input, options)),
  );
}

async function columnsOf(input: InputFile, options: ReadBatchesOptions): Promise<string[]> {
  const array = await ArrayFile.open(input, options.key);
  if (array) {
    const { shape } = array.header;
    const chosen = findArrayColumns(options.columns ?? [], shape);
    return (options.columns ? chosen : [...Array(shape[1]).keys()]).map(String);
  }
  return firstColumns(tableBlocks(input, options));
}

async function firstColumns(blocks: AsyncIterable<TableBlock>): Promise<string[]> {
  for await (const { columns } of blocks) return [...columns];
  return [];
}

import { formatError, listNames } from '../../core/checks/index.js';
import type { InputFile } from '../../formats/files/input-file.js';
import {
  findLateText,
  foldName,
  readTable,
  theOption,
  type Slice,
  type TableBlock,
  type TableOptions,
} from '../../formats/tables/index.js';
import { JSON_HEAD, jsonEncoding, jsonBlocks } from '../../formats/tables/rows/index.js';
import { isParquet, parquetBuffer } from './parquet-file.js';
import { fromTheTop, textSlice } from './text-slice.js';

export interface FileReading {
  /** Where only so much of the file is to be read. */
  readonly slice?: Slice;
  /** Told how much of the input is done. */
  readonly onBytes?: (done: number) => void;
}

/** The numbers of a table in any format. */
export async function* tableBlocks(
  input: InputFile,
  options: TableOptions,
  { slice, onBytes }: FileReading = {},
): AsyncGenerator<TableBlock, void> {
  const head = await input.peek(JSON_HEAD);
  if (isParquet(head)) {
    const { readParquet } = await import('../../formats/tables/parquet/read-parquet.js');
    const file = await parquetBuffer(input);
    return yield* readParquet(file, options.columns, slice, (share) => onBytes?.(share * file.byteLength));
  }
  const encoding = jsonEncoding(head, options);
  const text = slice
    ? await textSlice(input, head, slice, { ...options, isJson: encoding !== undefined })
    : { chunks: input.chunks() };
  if (!text) return;
  const whole = text.cut ? fromTheTop(text.cut) : { chunks: input.preview() };
  const lateText = options.columns || encoding ? [] : await findLateText(whole, options);
  const blocks = encoding
    ? jsonBlocks(slice ? text.chunks : input.preview(), text.chunks, encoding, options, slice)
    : readTable(text.chunks, options, lateText, text.cut);
  for await (const block of blocks) {
    onBytes?.(input.position);
    yield block;
  }
}

/** Reads files that are parts of one table by the names of the first, so their columns may stand in another order. */
export class PartBlocks {
  /** The columns of the first part that has rows. */
  first: Pick<TableBlock, 'columns' | 'ignored'> | undefined;

  async *of(input: InputFile, options: TableOptions, reading?: FileReading): AsyncGenerator<TableBlock, void> {
    const { first } = this;
    let isChecked = !first || options.columns !== undefined;
    for await (const block of tableBlocks(input, { ...options, columns: first?.columns ?? options.columns }, reading)) {
      if (!isChecked) checkNoneAdded(first!.ignored, block.ignored);
      isChecked = true;
      this.first ??= { columns: block.columns, ignored: block.ignored };
      yield block;
    }
  }
}

function checkNoneAdded(before: TableBlock['ignored'], now: TableBlock['ignored']): void {
  const known = new Set(Array.from(before.keys(), foldName));
  const added = [...now.keys()].filter((name) => !known.has(foldName(name)));
  if (added.length === 0) return;
  throw formatError(
    `expected the columns of the first file, got also ${listNames(added)}; choose with ${theOption('columns')}`,
  );
}

import { hasSignature } from '../../formats/binary/bytes.js';
import { findLateText, readTable, type TableBlock, type TableOptions } from '../../formats/tables/index.js';
import type { InputFile } from '../../formats/files/input-file.js';

export const isParquet = (head: Uint8Array): boolean => hasSignature(head, 'PAR1\x15');

/** The numbers of a Parquet file or a delimited table. `onBytes` is told how much of the input is done. */
export async function* tableBlocks(
  input: InputFile,
  options: TableOptions,
  onBytes?: (done: number) => void,
): AsyncGenerator<TableBlock, void> {
  if (!isParquet(await input.peek(5))) {
    const lateText = options.columns ? [] : await findLateText(input.preview(), options);
    for await (const block of readTable(input.chunks(), options, lateText)) {
      onBytes?.(input.position);
      yield block;
    }
    return;
  }
  // Loaded only now, so that programs which read no Parquet start sooner.
  const { readParquet } = await import('../../formats/tables/parquet/read-parquet.js');
  const file = await input.seekable();
  const slice = (start: number, end = file.size): ArrayBuffer =>
    file.read(start, Math.min(end, file.size) - start).buffer;
  yield* readParquet({ byteLength: file.size, slice }, options.columns, (share) => onBytes?.(share * file.size));
}

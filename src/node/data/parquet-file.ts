// What is needed before the readers of Parquet are loaded, which is only when such a file comes.
import type { AsyncBuffer } from 'hyparquet';
import { hasSignature } from '../../formats/binary/bytes.js';
import type { InputFile } from '../../formats/files/input-file.js';

export const isParquet = (head: Uint8Array): boolean => hasSignature(head, 'PAR1\x15');

export async function parquetBuffer(input: InputFile): Promise<AsyncBuffer> {
  const file = await input.seekable();
  const slice = (start: number, end = file.size): ArrayBuffer =>
    file.read(start, Math.min(end, file.size) - start).buffer;
  return { byteLength: file.size, slice };
}

import { InputFile } from '../formats/files/input-file.js';
import type { RowTableOptions } from '../formats/tables/rows/index.js';
import { TableRows, type OpenPart } from '../node/data/table-rows.js';
import { inputName, totalBytes } from './input.js';
import { eraseProgress, startProgress } from './progress.js';

/** Opens the parts of one table for `read`, under a progress bar. `-` is standard input. */
export async function withTable<Result>(
  parts: readonly OpenPart[],
  options: RowTableOptions,
  read: (rows: TableRows) => Promise<Result>,
): Promise<Result> {
  const input = parts.some(({ name }) => name === '-') ? InputFile.of(process.stdin) : undefined;
  const open = (part: OpenPart): OpenPart => (part.name === '-' ? { ...part, name: inputName('-'), input } : part);
  const rows = new TableRows(parts.map(open), options, startProgress(totalBytes(parts.map(({ name }) => name))));
  try {
    return await read(rows);
  } finally {
    eraseProgress();
    await rows.close();
    await input?.close();
  }
}

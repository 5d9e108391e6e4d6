import { checkOptions, within } from '../../core/checks/index.js';
import { findArrayColumns } from '../../formats/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { withInput, type InputFile } from '../../formats/files/input-file.js';
import { toPath } from '../../formats/files/path.js';
import { ArrayFile } from './array-file.js';
import { readBatchesRules, type ReadBatchesOptions } from './read-batches.js';
import { tableBlocks } from './table-blocks.js';

/**
 * The names of the columns that `readBatches` gives with the same options, for use as `featureNames`. It reads only the
 * top of the file. The columns of a matrix, or of a table with no header, are named `'0'`, `'1'` and so on. A table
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
  const file = within('readColumns', () => {
    checkOptions(options, readBatchesRules);
    return toPath(path);
  });
  return withinFile(`readColumns: ${file}`, () => withInput(file, (input) => columnsOf(input, options)));
}

async function columnsOf(input: InputFile, options: ReadBatchesOptions): Promise<string[]> {
  const array = await ArrayFile.open(input, options.key);
  if (array) {
    const { shape } = array.header;
    const chosen = findArrayColumns(options.columns ?? [], shape);
    return (options.columns ? chosen : [...Array(shape[1]).keys()]).map(String);
  }
  for await (const { columns } of tableBlocks(input, options)) return [...columns];
  return [];
}

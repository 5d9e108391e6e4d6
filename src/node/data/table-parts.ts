import { readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { formatError } from '../../core/checks/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import type { TablePart } from '../../formats/tables/rows/index.js';

/** What writers put beside the parts. Any other file is read, so that no part is lost without a word. */
const NO_PART = /^[._]|^(readme|licen[cs]e|thumbs\.db$|desktop\.ini$)|\.(md|crc)$/i;
/** As Hive, Spark and pyarrow name the folder of the rows that have no value. */
const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';

const byNumber = /* @__PURE__ */ new Intl.Collator('en', { numeric: true });

/** Where there is nothing, opening it will say so. */
export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

export const wholeFile = (name: string): TablePart => ({ name, partition: new Map() });

/** The file itself, or the parts in a folder. */
export const partsOf = async (path: string): Promise<TablePart[]> =>
  (await isFolder(path)) ? withinFile(path, () => partsIn(path)) : [wholeFile(path)];

/** The files of a folder at any depth, with `part-2` before `part-10`. Each is named by its path. */
export async function partsIn(folder: string): Promise<TablePart[]> {
  const files = await filesIn(folder);
  if (files.length === 0) throw formatError('expected a folder with the parts of a table, got an empty one');
  const stems = new Map<string, string>();
  for (const file of files) {
    const stem = file.replace(/\.(csv|tsv|parquet|json|jsonl|ndjson)$/i, '');
    if (stems.has(stem))
      throw formatError(`expected each part once, got ${stems.get(stem)} and ${file}; name one of them`);
    stems.set(stem, file);
  }
  return files.map((name) => ({ name, partition: partitionOf(relative(folder, name)) }));
}

async function filesIn(folder: string): Promise<string[]> {
  const files: string[][] = [];
  for (const name of (await readdir(folder)).filter((entry) => !NO_PART.test(entry)).sort(byNumber.compare)) {
    const path = join(folder, name);
    files.push((await stat(path)).isDirectory() ? await filesIn(path) : [path]);
  }
  return files.flat();
}

function partitionOf(path: string): Map<string, string> {
  const pairs = path
    .split(sep)
    .slice(0, -1)
    .filter((folder) => /^[^=]+=/.test(folder));
  // They are escaped as in a URL's query, but for "+" and "&".
  const query = new URLSearchParams(pairs.map((pair) => pair.replace(/[+&]/g, encodeURIComponent)).join('&'));
  return new Map(Array.from(query, ([name, value]) => [name, value === NO_VALUE ? '' : value]));
}

import {
  parquetMetadataAsync,
  parquetRead,
  type AsyncBuffer,
  type Compressors,
  type DecodedArray,
  type FileMetaData,
} from 'hyparquet';
import * as codecs from 'hyparquet-compressors';
import { describe, formatError } from '../../../core/checks/index.js';
import { foldName } from '../find-columns.js';
import type { TableBlock } from '../read-table.js';
import { chooseColumns, fieldsOf, isFeature, LISTS, type Column, type Field } from './columns.js';

const LARGEST_FOOTER = 64 << 20;
/** In the values of all chosen columns. A row group is decoded whole. */
const LARGEST_GROUP = 1 << 28;
const BLOCK_VALUES = 1 << 16;

/** Snappy is built in. The package's own table would load WebAssembly for it, which may be forbidden. */
const COMPRESSORS: Compressors = {
  GZIP: codecs.decompressGzip,
  BROTLI: codecs.decompressBrotli,
  ZSTD: (input) => codecs.decompressZstd(input),
  LZ4: codecs.decompressLz4,
  LZ4_RAW: codecs.decompressLz4Raw,
};

/** Those of one row group, by field. */
type Cells = ReadonlyMap<string, ArrayLike<unknown>>;

/** The numbers of a Parquet file, a row group at a time. It takes `wanted`, or else every numeric column. */
export async function* readParquet(
  file: AsyncBuffer,
  wanted: readonly string[] | undefined,
  onShare?: (share: number) => void,
): AsyncGenerator<TableBlock, void> {
  const metadata = await readFooter(file);
  const groups = metadata.row_groups.filter((group) => Number(group.num_rows) > 0);
  if (groups.length === 0) return;
  const read = (group: number, fields: readonly Field[]): Promise<Cells> =>
    readGroup(file, metadata, groups[group], [...new Set(fields.map(({ name }) => name))]);
  const mayBeWanted = (field: Field): boolean =>
    wanted
      ? field.isNumeric && wanted.some((name) => foldName(name).startsWith(foldName(field.name)))
      : isFeature(field);

  const fields = fieldsOf(metadata);
  let cells = await read(0, fields.filter(mayBeWanted));
  for (const [place, field] of fields.entries()) {
    if (field.holds !== LISTS || !cells.has(field.name)) continue;
    // The first row group that has a list at all says how long they are.
    let length = commonLength(cells.get(field.name)!);
    for (let group = 1; length === undefined && group < groups.length; group++) {
      length = commonLength((await read(group, [field])).get(field.name)!);
    }
    fields[place] = { ...field, length };
  }

  const { columns, ignored } = chooseColumns(fields, wanted);
  const names = columns.map(({ name }) => name);
  // A data frame with no names has 0, 1, 2… for them.
  const hasNames = !columns.every(({ field }) => field.name === String(fields.indexOf(field)));
  const blockRows = Math.ceil(BLOCK_VALUES / columns.length);
  for (let group = 0, rowStart = 0; group < groups.length; group++) {
    if (group > 0)
      cells = await read(
        group,
        columns.map(({ field }) => field),
      );
    const groupRows = Number(groups[group].num_rows);
    for (let first = 0; first < groupRows; first += blockRows) {
      const rows = Math.min(blockRows, groupRows - first);
      onShare?.((rowStart + first + rows) / Number(metadata.num_rows));
      yield { columns: names, hasNames, ignored, rows, data: toBlock(cells, columns, first, rows, rowStart) };
    }
    rowStart += groupRows;
  }
}

/** The length of the lists among these cells: 0 if it varies, and `undefined` if all are null. */
function commonLength(cells: ArrayLike<unknown>): number | undefined {
  const lengths = new Set(Array.from(cells, (list) => (list as ArrayLike<unknown> | null)?.length));
  lengths.delete(undefined);
  return lengths.size > 1 ? 0 : [...lengths][0];
}

const damaged = (problem: string, cause?: unknown): Error =>
  formatError(`expected a whole Parquet file, got ${problem}; it is cut off or damaged`, { cause });

/** What the library throws is a fault of the file, unless it comes from the system. */
async function decoding<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (Object(error).syscall !== undefined) throw error;
    throw damaged(`${what} that cannot be read (${(error as Error).message})`, error);
  }
}

export async function readFooter(file: AsyncBuffer): Promise<FileMetaData> {
  const tail = new DataView(await file.slice(Math.max(0, file.byteLength - 8)));
  if (file.byteLength < 12 || new TextDecoder().decode(tail.buffer.slice(4)) !== 'PAR1')
    throw damaged('one with no footer');
  const length = tail.getUint32(0, true);
  if (length > Math.min(file.byteLength, LARGEST_FOOTER)) throw damaged(`a footer that claims ${length} bytes`);
  const metadata = await decoding('a footer', () => parquetMetadataAsync(file));
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (rows !== Number(metadata.num_rows))
    throw damaged(`row groups of ${rows} rows in a table of ${metadata.num_rows}`);
  return metadata;
}

export async function readGroup(
  file: AsyncBuffer,
  metadata: FileMetaData,
  group: FileMetaData['row_groups'][number],
  names: string[],
): Promise<Cells> {
  const isRead = new Set(names);
  const chunks = group.columns
    .map((column) => column.meta_data)
    .filter((chunk) => isRead.has(chunk?.path_in_schema?.[0] ?? ''));
  const values = chunks.reduce((sum, chunk) => sum + Math.max(Number(chunk!.num_values), Number(group.num_rows)), 0);
  if (values > LARGEST_GROUP) {
    throw formatError(
      `expected at most ${LARGEST_GROUP} values in a row group, got ${values}; ` +
        'take fewer with the option columns (--columns), or write the file with a smaller row_group_size',
    );
  }
  const rows = Number(group.num_rows);
  const pages = new Map(names.map((name) => [name, [] as DecodedArray[]]));
  await decoding('a row group', () =>
    parquetRead({
      file,
      // The library walks all the row groups that it is told of, at each call.
      metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
      columns: names,
      compressors: COMPRESSORS,
      onChunk: ({ columnName, columnData }) => void pages.get(columnName)?.push(columnData),
    }),
  );
  return new Map(
    names.map((name) => {
      const cells = joinPages(pages.get(name)!);
      if (cells.length !== rows) throw damaged(`${cells.length} of ${rows} rows in the column ${describe(name)}`);
      return [name, cells];
    }),
  );
}

function joinPages(pages: readonly ArrayLike<unknown>[]): ArrayLike<unknown> {
  if (pages.length === 1) return pages[0];
  const cells = new Array<unknown>(pages.reduce((sum, { length }) => sum + length, 0));
  let row = 0;
  for (const page of pages) {
    for (let index = 0; index < page.length; index++) cells[row++] = page[index];
  }
  return cells;
}

function toBlock(
  group: Cells,
  columns: readonly Column[],
  first: number,
  rows: number,
  rowStart: number,
): Float64Array {
  const data = new Float64Array(rows * columns.length);
  columns.forEach(({ field: { name, length }, item }, place) => {
    const cells = group.get(name)!;
    for (let row = 0; row < rows; row++) {
      let cell = cells[first + row];
      if (item !== undefined && cell !== null && cell !== undefined) {
        const list = cell as ArrayLike<unknown>;
        if (list.length !== length) {
          throw formatError(
            `row ${rowStart + first + row + 1}: expected ${length} values in the list ${describe(name)}, got ${list.length}; ` +
              'leave it out with the option columns (--columns)',
          );
        }
        cell = list[item];
      }
      data[row * columns.length + place] = Number(cell ?? NaN);
    }
  });
  return data;
}
